// Builds messages, and parses a copy of them.
#include "Elements.h"

// protoc makes it, so a linter finds none.
#if __has_include("orders.pb.h")
#include "orders.pb.h"

using namespace user;

int main() {
  Book &Built = keep<Book>();
  for (int I = 0; I < Count / Few; ++I) {
    Order &Next = *Built.add_orders();
    Next.set_customer("the customer with the number " + std::to_string(I));
    for (int Item = 0; Item < Few; ++Item) {
      Next.add_lines()->set_article("article " + std::to_string(Item));
      Next.add_times(Item);
    }
    (*Next.mutable_returns())[I].set_price(I);
  }
  return !keep<Book>().ParseFromString(Built.SerializeAsString());
}
#endif
