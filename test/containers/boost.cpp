// REQUIRES: boost
// RUN: %fresh_folder
// RUN: %cxx -std=c++17 -w %s -o prog
// RUN: %memprof run --report /dev/null -- ./prog
// RUN: %expect %s profiles
// RUN: %memprof report profiles --width 200 -n 30 | FileCheck %s

#include "Inputs/items.h"

#include <boost/circular_buffer.hpp>
#include <boost/container/deque.hpp>
#include <boost/container/flat_map.hpp>
#include <boost/container/list.hpp>
#include <boost/container/map.hpp>
#include <boost/container/small_vector.hpp>
#include <boost/container/stable_vector.hpp>
#include <boost/make_shared.hpp>
#include <boost/multi_index/hashed_index.hpp>
#include <boost/multi_index/member.hpp>
#include <boost/multi_index/ordered_index.hpp>
#include <boost/multi_index_container.hpp>
#include <boost/unordered_map.hpp>

namespace bc = boost::container;
namespace mi = boost::multi_index;
using ById = mi::member<Item, long, &Item::id>;

// HELD: scan=s type_like=*Item* shared=yes calls=0
// HELD: scan=s type=Leaf shared=yes calls=0
// HELD: scan=s state=lost calls=0
struct All {
  // CHECK-DAG: boost::container::map<long, Item> node
  // HELD: scan=s type=Leaf path=all>All::map>Item::leaf calls=50
  bc::map<long, Item> map;
  // CHECK-DAG: boost::container::list<Item> node
  // HELD: scan=s type=Leaf path=all>All::list>Item::leaf calls=50
  bc::list<Item> list = bc::list<Item>(50);
  // HELD: scan=s type=Leaf path=all>All::deque>Item::leaf calls=70
  bc::deque<Item> deque = bc::deque<Item>(70);
  // HELD: scan=s type=Leaf path=all>All::stable>Item::leaf calls=4
  bc::stable_vector<Item> stable = bc::stable_vector<Item>(4);
  // HELD: scan=s type=Leaf path=all>All::small>Item::leaf calls=5
  bc::small_vector<Item, 2> small = bc::small_vector<Item, 2>(5);
  // HELD: scan=s type=Leaf path=all>All::ring>Item::leaf calls=4
  boost::circular_buffer<Item> ring = boost::circular_buffer<Item>(4);
  // CHECK-DAG: boost::unordered_map<long, Item> node
  // HELD: scan=s "type=boost::unordered_map<long, Item> buckets" path=all>All::hash calls=1
  // HELD: scan=s type=Leaf path=all>All::hash>Item::leaf calls=50
  boost::unordered_map<long, Item> hash;
  // CHECK-DAG: boost::multi_index_container<Item> node
  // HELD: scan=s "type=boost::multi_index_container<Item> index" path=all>All::book calls=1
  // HELD: scan=s type=Leaf path=all>All::book>Item::leaf calls=50
  mi::multi_index_container<
      Item, mi::indexed_by<mi::ordered_unique<ById>, mi::hashed_unique<ById>>>
      book;
  // CHECK-DAG: boost::container::flat_map<long, Item> entry
  // HELD: scan=s type=Leaf path=all>All::flat>Item::leaf calls=50
  bc::flat_map<long, Item> flat;
  // HELD: scan=s type=Leaf path=all>All::made>Item::leaf calls=1
  boost::shared_ptr<Item> made = boost::make_shared<Item>();
  // HELD: scan=s type=Target path=all>All::popped>Plain::target calls=2
  bc::vector<Plain> popped;
} all;

int main() {
  for (long key = 0; key < 50; ++key) {
    all.map[key].id = all.flat[key].id = all.hash[key].id = key;
    Item item;
    item.id = key;
    all.book.insert(std::move(item));
  }
  for (int count = 0; count < 4; ++count)
    all.ring.push_back(Item());
  all.popped = {plain(), plain(), plain()};
  all.popped.pop_back();
  return memprof_scan("s");
}
