// Random object graphs, against a model that knows their owners and leaks.
// RUN: %fresh_folder
// RUN: %cxx -O2 -std=c++20 %s -o prog
// RUN: %python %S/Inputs/random_graphs.py %memprof ./prog 1 40

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <list>
#include <map>
#include <memory>
#include <memprof/memprof.h>
#include <optional>
#include <string>
#include <sys/mman.h>
#include <unordered_map>
#include <vector>

struct Node;
using Shared = std::shared_ptr<Node>;

struct Base {
  Shared Inherited;
};
struct [[gnu::packed]] Wire {
  char Tag;
  Node *Odd;
};
struct Node : Base {
  Shared Strong;
  std::vector<Shared> Vector;
  std::list<Shared> List;
  std::map<int, Shared> Map;
  std::unordered_map<int, Shared> Hash;
  std::optional<Shared> Maybe;
  Node *Raw[2] = {};
  Wire Packed = {};
  uintptr_t Number = 0;
  std::weak_ptr<Node> Weak;
  std::vector<Node *> Popped;
};

struct Registry {
  Shared Slots[4];
};
[[clang::no_destroy]] Registry Owned;
Node *Seen[4];
thread_local Node *Mine[4];

static void link(Node &From, const std::string &How, int Index,
                 const Shared &To) {
  if (How == "Base::Inherited")
    From.Inherited = To;
  else if (How == "Node::Strong")
    From.Strong = To;
  else if (How == "Node::Vector")
    From.Vector.push_back(To);
  else if (How == "Node::List")
    From.List.push_back(To);
  else if (How == "Node::Map")
    From.Map[Index] = To;
  else if (How == "Node::Hash")
    From.Hash[Index] = To;
  else if (How == "Node::Maybe")
    From.Maybe = To;
  else if (How == "Node::Raw")
    From.Raw[Index % 2] = To.get();
  else if (How == "Wire::Odd")
    From.Packed.Odd = To.get();
  else if (How == "number")
    From.Number = reinterpret_cast<uintptr_t>(To.get()) + 3;
  else if (How == "Node::Weak")
    From.Weak = To;
  else {
    From.Popped.push_back(To.get());
    From.Popped.pop_back();
  }
}

/// Reads the number of nodes, and then lines of `FROM HOW INDEX TO`.
[[gnu::noinline]] static void build() {
  auto *Mapped = static_cast<Node **>(mmap(
      nullptr, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0));
  int Count = 0, From = 0, Index = 0, To = 0;
  if (scanf("%d", &Count) != 1)
    return;
  auto *Nodes = new Shared[Count];
  for (int Id = 0; Id < Count; ++Id) {
    memprof_label_set("node", std::to_string(Id).c_str());
    Nodes[Id] = std::make_shared<Node>();
  }
  memprof_label_set("node", nullptr);
  for (char Word[32]; scanf("%d %31s %d %d", &From, Word, &Index, &To) == 4;) {
    const std::string How = Word;
    if (From >= 0)
      link(*Nodes[From], How, Index, Nodes[To]);
    else if (How == "Owned")
      Owned.Slots[Index] = Nodes[To];
    else
      (How == "Seen"   ? Seen
       : How == "Mine" ? Mine
                       : Mapped)[Index] = Nodes[To].get();
  }
  // Each node keeps a count for this table, and so outlives it.
  explicit_bzero(static_cast<void *>(Nodes), Count * sizeof *Nodes);
  delete[] Nodes;
}

int main() { build(); }
