//===- TypedSizeTest.cpp - The algebra of sizes ---------------------------===//

#include "types/TypedSize.h"

#include <gtest/gtest.h>

using namespace mprof;
using namespace mprof::rt;

namespace {

using abi::Shape;

const Type Row = {{.Size = 24}}, Cell = {{.Size = 16}}, Char = {{.Size = 1}};
constexpr TypedSize Unknown;

TypedSize constant(uint64_t Value) {
  return {.Bytes = Value, .Form = Shape::Constant};
}

/// A count of 0 is unknown.
TypedSize array(const Type &Of, uint64_t Count) {
  return {.Of = &Of, .Bytes = Count * Of.Size, .Form = Shape::Array};
}

TypedSize times(const TypedSize &A, const TypedSize &B) {
  EXPECT_EQ(productOf({A, B}, 0b11), productOf({B, A}, 0b11));
  return productOf({A, B}, 0b11);
}

/// What a wrapper passes on: its first parameter and `Added`.
abi::Argument firstPlus(uint16_t Added) {
  abi::Argument Passed = {};
  Passed.Scale = Passed.Factors = 1;
  Passed.Added = Added;
  return Passed;
}

TypedSize plus(const TypedSize &A, const TypedSize &B) {
  abi::Argument Sum = firstPlus(0);
  Sum.Addends = 0b10;
  return evaluate(Sum, {A, B});
}

TEST(TypedSize, ACountMakesAnArray) {
  EXPECT_EQ(times(array(Row, 1), constant(1)), array(Row, 1));
  EXPECT_EQ(times(array(Row, 2), constant(3)), array(Row, 6));
  EXPECT_EQ(times(array(Row, 1), Unknown), array(Row, 0));
  EXPECT_EQ(repeated(array(Row, 2)), array(Row, 0));
  EXPECT_EQ(times(constant(2), constant(3)), constant(6));
  EXPECT_EQ(times(constant(2), Unknown), Unknown);
}

TEST(TypedSize, OnlyCharGivesWayToAnotherType) {
  EXPECT_EQ(times(array(Row, 1), array(Char, 0)), array(Row, 0));
  EXPECT_EQ(times(array(Row, 1), array(Cell, 1)), Unknown);
}

TEST(TypedSize, PaddedElementsMakeNoArray) {
  const TypedSize Padded = evaluate(firstPlus(8), {array(Row, 1)});
  EXPECT_EQ(times(Padded, constant(1)), Padded);
  EXPECT_EQ(times(Padded, constant(2)), Unknown);
}

TEST(TypedSize, AProductThatOverflowsLosesItsCount) {
  constexpr uint64_t Most = UINT64_MAX / 24;
  EXPECT_EQ(times(array(Row, 1), constant(Most)), array(Row, Most));
  EXPECT_EQ(times(array(Row, 1), constant(Most + 1)), array(Row, 0));
}

TEST(TypedSize, TheEighthArgumentIsFollowed) {
  TypedSizes Sizes = {constant(2)};
  Sizes[7] = array(Row, 1);
  EXPECT_EQ(productOf(Sizes, 0b1000'0001), array(Row, 2));
  abi::Argument Sum = firstPlus(0);
  Sum.Addends = 0b1000'0000;
  EXPECT_EQ(evaluate(Sum, Sizes).Of, &Row);
}

TEST(TypedSize, AWrapperMayAddAPageAndAHeader) {
  for (const TypedSize &Size : {evaluate(firstPlus(4160), {array(Row, 2)}),
                                plus(array(Row, 2), constant(4160))}) {
    EXPECT_EQ(Size.Of, &Row);
    EXPECT_EQ(Size.Bytes, 48U);
    EXPECT_EQ(Size.Overhead, 4160U);
  }
  EXPECT_EQ(evaluate(firstPlus(4161), {array(Row, 2)}), Unknown);
  EXPECT_EQ(plus(array(Row, 2), constant(4161)), Unknown);
}

TEST(TypedSize, OnlyOneObjectCanHaveSomethingAfterIt) {
  for (const TypedSize &Size :
       {plus(array(Row, 1), Unknown), plus(Unknown, array(Row, 1)),
        plus(array(Cell, 0), array(Row, 1))}) {
    EXPECT_EQ(Size.Of, &Row);
    EXPECT_EQ(Size.Form, Shape::Header);
  }
  EXPECT_EQ(plus(array(Row, 2), Unknown), Unknown);
  EXPECT_EQ(plus(array(Row, 1), array(Cell, 1)), Unknown);
}

TEST(TypedSize, FourWrappersMayChangeASizeAndAnyNumberPassItOn) {
  TypedSize Size = array(Row, 1);
  for (uint32_t Changes = 1; Changes <= 4; ++Changes) {
    Size = evaluate(firstPlus(8), {Size});
    EXPECT_EQ(Size.Of, &Row);
    EXPECT_EQ(Size.Overhead, 8 * Changes);
    EXPECT_EQ(evaluate(firstPlus(0), {Size}), Size);
  }
  EXPECT_EQ(evaluate(firstPlus(8), {Size}), Unknown);
}

TEST(TypedSize, AnExactSizeKeepsSlackBelow64) {
  TypedSize Rounded = array(Row, 2);
  Rounded.Slack = 63;
  EXPECT_EQ(onlyIfExact(Rounded), Rounded);
  Rounded.Slack = 64;
  EXPECT_EQ(onlyIfExact(Rounded), array(Row, 2));
  EXPECT_EQ(onlyIfExact(array(Row, 0)), Unknown);
  EXPECT_EQ(onlyIfExact(constant(24)), Unknown);
}

} // namespace
