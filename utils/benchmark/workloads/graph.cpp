// Builds random graphs with Boost.Graph and finds shortest paths: deep
// templates, list and set nodes, and pointer chasing.
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>

#include <cstdio>
#include <cstdlib>
#include <random>

using Graph = boost::adjacency_list<boost::setS, boost::vecS,
                                    boost::undirectedS, boost::no_property,
                                    boost::property<boost::edge_weight_t, int>>;

int main(int argc, char **argv) {
  const int rounds = argc > 1 ? std::atoi(argv[1]) : 20;
  const int vertices = 10000;
  std::minstd_rand random;
  long checksum = 0;
  for (int round = 0; round < rounds; ++round) {
    Graph graph(vertices);
    for (int edge = 0; edge < 5 * vertices; ++edge) {
      const int from = random() % vertices, to = random() % vertices;
      boost::add_edge(from, to, 1 + (from + to) % 100, graph);
    }
    std::vector<int> distances(vertices);
    boost::dijkstra_shortest_paths(graph, 0,
                                   boost::distance_map(distances.data()));
    checksum += distances[1 + round % (vertices - 1)];
  }
  std::printf("%ld\n", checksum);
}
