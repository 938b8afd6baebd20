// Fills LLVM's common containers.
#include "Elements.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringMap.h>

#include <string>

using namespace user;

template <class Set, class Pointee> static void fillWithPointers() {
  static Pointee Pointees[Count];
  Set &Filled = keep<Set>();
  for (Pointee &Next : Pointees)
    Filled.insert(&Next);
}

/// A SmallVector grows in another way if its elements are not trivial.
using Named = std::pair<Element<3, 2>, std::string>;

int main() {
  fillSequences<llvm::SmallVector<Element<1, 4>, 0>>();
  fillSequences<llvm::SmallVector<Element<2, 3>, 4>>(Few);
  keep<llvm::SmallVector<Named, 1>>().resize(Count);
  fillMap<llvm::DenseMap<long, Element<4, 4>>>();
  fillMap<llvm::SmallDenseMap<long, Element<5, 2>>>();
  auto &ByName = keep<llvm::StringMap<Element<6, 4>>>();
  for (int I = 0; I < Count; ++I)
    ByName["symbol" + std::to_string(I)].Key = I;
  fillWithPointers<llvm::SetVector<Element<7, 2> *>, Element<7, 2>>();
  fillWithPointers<llvm::SmallPtrSet<Element<8, 2> *, 8>, Element<8, 2>>();
  fillWithPointers<llvm::DenseSet<Element<9, 2> *>, Element<9, 2>>();
}
