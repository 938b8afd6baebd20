; A call stores its site in a slot only if it may allocate. A direct call of a
; common allocator takes its site as an argument instead.
;
; RUN: %opt -load-pass-plugin=%plugin -passes=mprof-prepare,mprof,verify -S %s \
; RUN:   | FileCheck %s --implicit-check-not='store volatile ptr {{.*}}@mprof.sites'

target triple = "x86_64-pc-linux-gnu"

declare void @unknown()
declare void @never_throws() nounwind
declare void @only_reads() nounwind memory(read)
declare void @reads_and_throws() memory(read)
declare i64 @strlen(ptr)
declare void @free(ptr)
declare void @_ZdlPvm(ptr, i64)
declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare ptr @_Znam(i64)
declare ptr @memalign(i64, i64)
declare ptr @calloc(i32)
declare void @llvm.donothing()

define void @empty() nounwind {
  ret void
}

define weak void @replaceable() nounwind {
  ret void
}

; CHECK-LABEL: define void @none(
define void @none(ptr %block) nounwind {
  call void @empty()
  call void @only_reads()
  call i64 @strlen(ptr %block)
  call void @free(ptr %block)
  call void @_ZdlPvm(ptr %block, i64 8)
  call void @llvm.donothing()
  call void asm sideeffect "", ""()
  ret void
}

; CHECK-LABEL: define void @rewritten(
; CHECK-NEXT: [[CALLEE:%.*]] = load ptr, ptr @__mprof_allocator.malloc,
; CHECK-NEXT: call ptr @__mprof_malloc(i64 8, {{.*}}, ptr [[CALLEE]])
; CHECK-NEXT: [[CALLEE:%.*]] = load ptr, ptr @__mprof_allocator.realloc,
; CHECK-NEXT: call ptr @__mprof_realloc(ptr null, i64 8, {{.*}}, ptr [[CALLEE]])
; CHECK-NEXT: [[CALLEE:%.*]] = load ptr, ptr @__mprof_allocator._Znam,
; CHECK-NEXT: call ptr @__mprof_new_array(i64 8, {{.*}}, ptr [[CALLEE]])
define void @rewritten() nounwind {
  call ptr @malloc(i64 8)
  call ptr @realloc(ptr null, i64 8)
  call ptr @_Znam(i64 8)
  ret void
}

; CHECK-LABEL: define void @each(
define void @each(ptr %function) nounwind {
; CHECK: store volatile ptr {{.*}}@mprof.sites
; CHECK-NEXT: call void @unknown()
  call void @unknown()
; CHECK-NEXT: store volatile ptr {{.*}}@mprof.sites
; CHECK-NEXT: call void @never_throws()
  call void @never_throws()
; CHECK-NEXT: store volatile ptr {{.*}}@mprof.sites
; CHECK-NEXT: call void @reads_and_throws()
  call void @reads_and_throws()
; CHECK-NEXT: store volatile ptr {{.*}}@mprof.sites
; CHECK-NEXT: call void %function()
  call void %function()
; CHECK-NEXT: store volatile ptr {{.*}}@mprof.sites
; CHECK-NEXT: call void @replaceable()
  call void @replaceable()
; CHECK-NEXT: store volatile ptr {{.*}}@mprof.sites
; CHECK-NEXT: call void @rewritten()
  call void @rewritten()
; This one has no entry point, and the next is not the C library's.
; CHECK-NEXT: store volatile ptr {{.*}}@mprof.sites
; CHECK-NEXT: [[CALLEE:%.*]] = load ptr, ptr @__mprof_allocator.memalign,
; CHECK-NEXT: call ptr [[CALLEE]](
  call ptr @memalign(i64 64, i64 8)
; CHECK-NEXT: store volatile ptr {{.*}}@mprof.sites
; CHECK-NEXT: call ptr @calloc(
  call ptr @calloc(i32 8)
; CHECK-NEXT: call void @none(
  call void @none(ptr null)
  ret void
}

; CHECK-LABEL: define void @skipped(
; CHECK-NEXT: call void @unknown()
; CHECK-NEXT: call ptr @malloc(
define void @skipped() "mprof-skip" {
  call void @unknown()
  call ptr @malloc(i64 8)
  ret void
}
