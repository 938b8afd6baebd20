// A linter does not know where Qt is.
#if __has_include(<QVector>)
#include "items.h"

#include <QHash>
#include <QLinkedList>
#include <QList>
#include <QMap>
#include <QString>
#include <QVector>

// It holds itself, so its shape cannot embed its elements'.
struct Tree {
  QVector<Tree> children;
  Item item;
};

// Only the Target of the element that `queue` has deleted may be lost.
// HELD: scan=s state=lost,indirect calls<=1
struct All {
  // HELD: scan=s type=Leaf path=all>All::vector>Item::leaf shared=no calls=5
  QVector<Item> vector = QVector<Item>(5);
  // HELD: scan=s "type=QList<Item> array" path=all>All::list calls=1
  // HELD: scan=s type=Leaf path=all>All::list>Item::leaf shared=no calls=50
  QList<Item> list;
  // HELD: scan=s type=Leaf path=all>All::linked>Item::leaf shared=no calls=3
  QLinkedList<Item> linked = {{}, {}, {}};
  // CHECK-DAG: QHash<long, Item> node
  // HELD: scan=s "type=QHash<long, Item> buckets" path=all>All::hash calls=1
  // HELD: scan=s path=all>All::hash shared=no calls=52
  // HELD: scan=s type=Leaf path=all>All::hash>Item::leaf calls=50
  QHash<long, Item> hash;
  // CHECK-DAG: QMap<long, Item> node
  // HELD: scan=s path=all>All::map shared=no calls=51
  // HELD: scan=s type=Leaf path=all>All::map>Item::leaf calls=50
  QMap<long, Item> map;
  // HELD: scan=s "type=QString data" path=all>All::words calls=2
  QList<QString> words = {"one", QString(9, 'x')};
  // HELD: scan=s "type=QByteArray data" path=all>All::bytes shared=yes calls=1
  QByteArray bytes = words[0].toUtf8(), copy = bytes;
  // HELD: scan=s type=Target path=all>All::popped>Plain::target calls=2
  QVector<Plain> popped = {plain(), plain(), plain()};
  // HELD: scan=s type=Target path=all>All::queue>Plain::target calls=2
  QList<Plain> queue = {plain(), plain(), plain()};
  // HELD: scan=s type=Leaf path=all>All::tree>Tree::children>Tree::item>Item::leaf calls=3
  Tree tree;
} all;

int main() {
  for (long key = 0; key < 50; ++key) {
    all.hash[key].id = all.map[key].id = key;
    all.list.append(Item());
  }
  all.popped.removeLast();
  all.queue.removeFirst();
  all.tree.children.resize(3);
  return memprof_scan("s");
}
#endif
