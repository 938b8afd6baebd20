// Each Leaf is also seen by a raw pointer with a shorter path, so it has a
// member's name only if every pointer on the way to it is known to own.

#include <any>
#include <array>
#include <atomic>
#include <deque>
#include <forward_list>
#include <functional>
#include <future>
#include <list>
#include <map>
#include <memory>
#include <memprof/memprof.h>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <variant>
#include <vector>

struct Leaf {
  long value;
};
using Owned = std::unique_ptr<Leaf>;
Leaf *observers[2000];
int observed;

Owned leaf() { return Owned(observers[observed++] = new Leaf); }

struct Item {
  Owned leaf = ::leaf();
};
struct Shared {
  Item item;
};
struct Left : virtual Shared {
  long left;
};
struct Right : virtual Shared {
  virtual ~Right() = default;
  Owned right = leaf();
};
struct Diamond : Left, Right {};
template <class T> struct Box {
  T content;
};
struct Closer {
  const char *name;
  void operator()(Leaf *l) const { delete l; }
};
struct Borrowed {
  long value;
};
struct Kept {
  long value;
};
struct Big {
  Kept *kept;
  long padding[8];
};
struct Stale {
  long value;
};

struct All {
  // HELD: scan=s type=Leaf path=all>All::vector>Item::leaf calls=3
  // HELD: scan=s type=Item member=All::vector bytes=80 unused_bytes=56
  std::vector<Item> vector;
  // HELD: scan=s type=Leaf path=all>All::deque>Item::leaf calls=1200
  std::deque<Item> deque{1200};
  // HELD: scan=s type=Leaf path=all>All::list calls=3
  std::list<Owned> list;
  // HELD: scan=s type=Leaf path=all>All::forward>Item::leaf calls=3
  std::forward_list<Item> forward{3};
  // HELD: scan=s type=Leaf path=all>All::map>Item::leaf calls=9
  std::map<int, Item> map;
  // HELD: scan=s type=Leaf path=all>All::set calls=9
  std::multiset<Owned> set;
  // HELD: scan=s type=Leaf path=all>All::hash>Item::leaf calls=9
  std::unordered_map<int, Item> hash;
  // HELD: scan=s type=Leaf path=all>All::nested calls=1
  std::vector<std::map<int, std::vector<Owned>>> nested{1};
  // HELD: scan=s type=Leaf path=all>All::made>Item::leaf calls=1
  std::shared_ptr<Item> made = std::make_shared<Item>();
  // HELD: scan=s path=all>All::adopted calls=2
  // HELD: scan=s type=Leaf path=all>All::adopted>Item::leaf calls=1
  std::shared_ptr<Item> adopted{new Item};
  // HELD: scan=s member=All::weak calls=0
  std::weak_ptr<Item> weak = made;
  // HELD: scan=s member=All::position calls=0
  std::map<int, Item>::iterator position;
  // HELD: scan=s type=Leaf path=all>All::several>Item::leaf calls=4
  std::unique_ptr<Item[]> several{new Item[4]};
  // HELD: scan=s type=Leaf path=all>All::closed calls=1
  std::unique_ptr<Leaf, Closer> closed{leaf().release(), Closer{"closer"}};
  // HELD: scan=s type=Leaf path=all>All::array>Item::leaf calls=2
  std::array<Item, 2> array;
  // HELD: scan=s type=Leaf path=all>All::grid>Item::leaf calls=6
  Item grid[2][3];
  // HELD: scan=s type=Leaf path=all>All::tuple calls=2
  std::tuple<Owned, int, std::pair<char, Owned>> tuple{leaf(), 1,
                                                       std::pair('c', leaf())};
  // HELD: scan=s type=Leaf path=all>All::present>Item::leaf calls=1
  std::optional<Item> present{std::in_place};
  // HELD: scan=s through=Box<Item*>::content calls=0
  // HELD: scan=s type=Leaf path=all>All::choice>Item::leaf calls=1
  std::variant<Box<Item *>, long, Item> choice{std::in_place_type<Item>};
  // HELD: scan=s type=Leaf path=all>All::diamond>Shared::item>Item::leaf calls=1
  // HELD: scan=s type=Leaf path=all>All::diamond>Right::right calls=1
  std::unique_ptr<Right> diamond{new Diamond};
  // HELD: scan=s type=char path=all>All::text calls=1 unused_bytes>=60 unused_bytes<=80
  std::string text;
  // HELD: scan=s type=wchar_t path=all>All::wide calls=1 unused_bytes>=240 unused_bytes<=260
  std::wstring wide;
  // HELD: scan=s member=All::bits calls=1 unused_bytes=0
  std::vector<bool> bits = std::vector<bool>(1000);
  // HELD: scan=s type=Borrowed path=all>All::atomic calls=1
  std::atomic<Borrowed *> atomic{new Borrowed};
  // HELD: scan=s type=Borrowed path=all>All::reference calls=1
  Borrowed &reference = *new Borrowed;
  // HELD: scan=s type=Kept through=All::any member=Big::kept calls=1
  std::any any = Big{new Kept};
  // HELD: scan=s type=Kept through=All::function member=Big::kept calls=1
  std::function<void()> function = [big = Big{new Kept}] {};
  // HELD: scan=s type=Leaf path=all>All::promise>Item::leaf calls=1
  std::promise<Item> promise;
  // What an empty optional held last does not compete with a true pointer.
  // HELD: scan=s type=Stale member=All::holder calls=1
  std::optional<Stale *> absent;
  Stale *holder = new Stale;
} all;

// HELD: scan=s root=observers calls=0
// HELD: scan=s root=all shared=yes calls=0
// HELD: scan=s state=lost,indirect calls=0

namespace app {
// HELD: scan=s type=Leaf path=app::Registry::items>Item::leaf calls=1
struct Registry {
  static inline Item items;
};
// HELD: scan=s type=Leaf root=perType<int> member=Item::leaf calls=1
template <class T> Item perType;
// HELD: scan=s type=char path=app::tagged calls=1
std::string tagged(100, 't');
} // namespace app

// HELD: scan=s type=Leaf path=perThread>Item::leaf calls=1
thread_local Item perThread;

// HELD: scan=s type=Leaf path=instance>Item::leaf calls=2
template <class T> Item &instanceFor() {
  static Item instance;
  return instance;
}

[[gnu::noinline]] void fill() {
  all.vector.reserve(10);
  all.vector.resize(3);
  all.promise.set_value({});
  for (int i = 0; i < 3; ++i)
    all.list.push_back(leaf());
  for (int i = 0; i < 9; ++i) {
    all.map[i];
    all.hash[i];
    all.set.insert(leaf());
  }
  all.position = all.map.begin();
  all.nested[0][0].push_back(leaf());
  all.text.reserve(100);
  all.text.assign(40, 't');
  all.wide.reserve(100);
  all.wide.assign(40, L'w');
  all.absent = all.holder;
  asm volatile("" ::: "memory");
  all.absent.reset();
  perThread.leaf->value = app::perType<int>.leaf->value = 1;
  instanceFor<int>().leaf->value = instanceFor<long>().leaf->value = 1;
  // HELD: scan=s type=Leaf path=inLambda>Item::leaf calls=1
  [] { static Item inLambda; }();
}

int main() {
  fill();
  return memprof_scan("s");
}
