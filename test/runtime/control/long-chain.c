// A chain of 200 different functions is reported whole, from the allocation to
// `main`.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2

#include <stdlib.h>

struct Item {
  long a, b;
};
void *volatile sink;
static volatile int returns;

static void make(void) {
  struct Item *item = malloc(sizeof *item);
  sink = item;
}

// Every other function may be inlined, so the chain mixes real and inlined frames.
#define SOFT(name, callee)                                                     \
  static void name(void) {                                                     \
    callee();                                                                  \
    ++returns;                                                                 \
  }
#define HARD(name, callee) __attribute__((noinline)) SOFT(name, callee)
// clang-format off
#define TEN(p, callee) \
  HARD(p##0, callee) SOFT(p##1, p##0) HARD(p##2, p##1) SOFT(p##3, p##2) HARD(p##4, p##3) \
  SOFT(p##5, p##4) HARD(p##6, p##5) SOFT(p##7, p##6) HARD(p##8, p##7) SOFT(p##9, p##8)
TEN(A, make) TEN(B, A9) TEN(C, B9) TEN(D, C9) TEN(E, D9) TEN(F, E9) TEN(G, F9) TEN(H, G9) TEN(I, H9) TEN(J, I9)
TEN(K, J9) TEN(L, K9) TEN(M, L9) TEN(N, M9) TEN(O, N9) TEN(P, O9) TEN(Q, P9) TEN(R, Q9) TEN(S, R9) TEN(T, S9);
// clang-format on

// EXPECT: type=Item alloc_calls=1 stack=make<A0<A1<A2<A3<A4<A5<A6<A7<A8<A9<B0<B1<B2<B3<B4<B5<B6<B7<B8<B9
// EXPECT: type=Item alloc_calls=1 stack=B9<C0<C1<C2<C3<C4<C5<C6<C7<C8<C9<D0<D1<D2<D3<D4<D5<D6<D7<D8<D9
// EXPECT: type=Item alloc_calls=1 stack=D9<E0<E1<E2<E3<E4<E5<E6<E7<E8<E9<F0<F1<F2<F3<F4<F5<F6<F7<F8<F9
// EXPECT: type=Item alloc_calls=1 stack=F9<G0<G1<G2<G3<G4<G5<G6<G7<G8<G9<H0<H1<H2<H3<H4<H5<H6<H7<H8<H9
// EXPECT: type=Item alloc_calls=1 stack=H9<I0<I1<I2<I3<I4<I5<I6<I7<I8<I9<J0<J1<J2<J3<J4<J5<J6<J7<J8<J9
// EXPECT: type=Item alloc_calls=1 stack=J9<K0<K1<K2<K3<K4<K5<K6<K7<K8<K9<L0<L1<L2<L3<L4<L5<L6<L7<L8<L9
// EXPECT: type=Item alloc_calls=1 stack=L9<M0<M1<M2<M3<M4<M5<M6<M7<M8<M9<N0<N1<N2<N3<N4<N5<N6<N7<N8<N9
// EXPECT: type=Item alloc_calls=1 stack=N9<O0<O1<O2<O3<O4<O5<O6<O7<O8<O9<P0<P1<P2<P3<P4<P5<P6<P7<P8<P9
// EXPECT: type=Item alloc_calls=1 stack=P9<Q0<Q1<Q2<Q3<Q4<Q5<Q6<Q7<Q8<Q9<R0<R1<R2<R3<R4<R5<R6<R7<R8<R9
// EXPECT: type=Item alloc_calls=1 stack=R9<S0<S1<S2<S3<S4<S5<S6<S7<S8<S9<T0<T1<T2<T3<T4<T5<T6<T7<T8<T9<main$
int main(void) {
  T9();
  return returns != 200;
}
