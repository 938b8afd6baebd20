// Two threads parse JSON and each frees the other's documents: contention and
// cross-thread frees.
#include <nlohmann/json.hpp>

#include <barrier>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <thread>

int main(int argc, char **argv) {
  const int rounds = argc > 1 ? std::atoi(argv[1]) : 30;
  std::ostringstream file;
  file << std::ifstream("/usr/share/iso-codes/json/iso_639-3.json").rdbuf();
  const std::string text = file.str();
  nlohmann::json documents[2];
  std::size_t seen[2] = {};
  std::barrier turn(2);
  auto work = [&](int self) {
    for (int round = 0; round < rounds; ++round) {
      documents[self] = nlohmann::json::parse(text);
      turn.arrive_and_wait();
      seen[self] += documents[1 - self].at("639-3").size();
      documents[1 - self] = nullptr;
      turn.arrive_and_wait();
    }
  };
  std::thread other(work, 1);
  work(0);
  other.join();
  std::printf("%zu\n", seen[0] + seen[1]);
}
