// Fills Boost's common containers.
#include "Elements.h"

#include <boost/circular_buffer.hpp>
#include <boost/container/deque.hpp>
#include <boost/container/flat_map.hpp>
#include <boost/container/list.hpp>
#include <boost/container/map.hpp>
#include <boost/container/set.hpp>
#include <boost/container/small_vector.hpp>
#include <boost/container/stable_vector.hpp>
#include <boost/container/vector.hpp>
#include <boost/multi_index/hashed_index.hpp>
#include <boost/multi_index/member.hpp>
#include <boost/multi_index/ordered_index.hpp>
#include <boost/multi_index/random_access_index.hpp>
#include <boost/multi_index_container.hpp>
#include <boost/unordered_map.hpp>
#include <boost/unordered_set.hpp>

using namespace user;
namespace bc = boost::container;
namespace mi = boost::multi_index;

struct KeyHash {
  size_t operator()(const auto &E) const { return E.Key; }
};

using Indexed = Element<12, 4>;
using ByKey = mi::member<Indexed, long, &Indexed::Key>;

int main() {
  fillSequences<bc::vector<Element<1, 4>>>();
  fillSequences<bc::deque<Element<2, 3>>>();
  fillSequences<bc::list<Element<3, 4>>>();
  fillSequences<bc::stable_vector<Element<4, 4>>>();
  fillSequences<bc::small_vector<Element<5, 3>, 4>>(Few);
  fillMap<bc::map<long, Element<6, 4>>>();
  fillSet<bc::set<Element<7, 2>>>();
  fillMap<bc::flat_map<long, Element<8, 4>>>();
  fillMap<boost::unordered_map<long, Element<9, 4>>>();
  fillSet<boost::unordered_set<Element<10, 2>, KeyHash>>();
  keep<boost::circular_buffer<Element<11, 5>>>(Count);
  fillSet<mi::multi_index_container<
      Indexed,
      mi::indexed_by<mi::ordered_unique<ByKey>, mi::hashed_unique<ByKey>,
                     mi::random_access<>>>>();
}
