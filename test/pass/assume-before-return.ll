; An assume before a shared return is no jump, and the calls before it stay jumps.
;
; RUN: %opt -load-pass-plugin=%plugin -passes=mprof,verify -S %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

declare void @first()
declare void @left()
declare void @right()
declare void @llvm.assume(i1)

; CHECK: store volatile ptr %mprof.slot
; CHECK-NEXT: tail call void @left()
; CHECK: store volatile ptr %mprof.slot
; CHECK-NEXT: tail call void @right()
define void @choose(i1 %ok, i1 %which) nounwind {
  call void @first()
  br i1 %which, label %a, label %b
a:
  tail call void @left()
  br label %end
b:
  tail call void @right()
  br label %end
end:
  tail call void @llvm.assume(i1 %ok)
  ret void
}
