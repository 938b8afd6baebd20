; A site has its function, file, line and callee, the call that it was inlined
; at, and its hint. References are offsets, and the array is in its function's
; comdat. pass/instrument/Descriptors.h draws the words.
;
; RUN: %opt -load-pass-plugin=%plugin -passes=mprof-prepare,mprof,verify -S %s \
; RUN:   | sed -E 's/i32 trunc \(i64 sub \(i64 ptrtoint \(ptr (@[^ ]+) to i64\), i64 ptrtoint \(ptr [^@]*(@[^ ,]+)[^)]*\)( to i64\))?\) to i32\)/\1 from \2/g' \
; RUN:   | FileCheck %s

target triple = "x86_64-pc-linux-gnu"

; CHECK: [[OUTER:@mprof.name]] = private unnamed_addr constant {{.*}} c"outer\00"
; CHECK-NEXT: [[FILE:@.*]] = private unnamed_addr constant {{.*}} c"a.c\00"
; CHECK-NEXT: [[INNER:@.*]] = private unnamed_addr constant {{.*}} c"inner\00"
; CHECK-NEXT: [[PLAIN:@.*]] = private unnamed_addr constant {{.*}} c"plain\00"

; `strdup` makes an Array (2) of char, and argument 0 is its size.
; CHECK-NEXT: [[HINT:@mprof.hint]] = private constant [9 x i32] [i32 0, i32 0, i32 [[#0x01000001]],
; CHECK-SAME: [[CHAR:@__mprof_type\.[0-9A-F]+]] from [[HINT]], i32 0, i32 0, i32 0, i32 0, i32 2]
; CHECK-NEXT: [[CHAR]] = linkonce_odr hidden constant {{.*}}char\00"{{.*}}comdat
; CHECK-NEXT: [[STRDUP:@.*]] = private unnamed_addr constant {{.*}} c"strdup\00"

; CHECK-NEXT: [[SITES:@mprof.sites]] = private constant [18 x i32] [
; Words 0 and 2, `outer` and its inlined call on line 20:
; CHECK-SAME: [[OUTER]] from [[SITES]], [[FILE]] from [[SITES]],
; CHECK-SAME: {{^}} i32 -8, i32 20, i32 0, i32 0,
; Words 6 and 8, `inner` and its site on line 11:
; CHECK-SAME: {{^}} [[INNER]] from [[SITES]], [[FILE]] from [[SITES]],
; CHECK-SAME: {{^}} i32 -8, i32 11, i32 -32, i32 0, [[PLAIN]] from [[SITES]],
; Word 13, the site on line 21, which shares word 0:
; CHECK-SAME: {{^}} i32 -52, i32 21, i32 0, [[HINT]] from [[SITES]], [[STRDUP]] from [[SITES]]],
; CHECK-SAME: {{^}} comdat($outer)

$outer = comdat any

declare void @plain()
declare ptr @strdup(ptr)

; CHECK: store volatile ptr getelementptr {{.*}}[[SITES]], {{i32 8|i64 32}})
; CHECK-NEXT: call void @plain()
; CHECK-NEXT: store volatile ptr getelementptr {{.*}}[[SITES]], {{i32 13|i64 52}})
; CHECK-NEXT: [[CALLEE:%.*]] = load ptr, ptr @__mprof_allocator.strdup,
; CHECK-NEXT: call ptr [[CALLEE]](
define linkonce_odr void @outer(ptr %text) nounwind comdat !dbg !3 {
  call void @plain(), !dbg !5
  call ptr @strdup(ptr %text), !dbg !7
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: NoDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "outer", file: !1, type: !8, unit: !0, spFlags: DISPFlagDefinition)
!4 = distinct !DISubprogram(name: "inner", file: !1, type: !8, unit: !0, spFlags: DISPFlagDefinition)
!5 = !DILocation(line: 11, scope: !4, inlinedAt: !6)
!6 = distinct !DILocation(line: 20, scope: !3)
!7 = !DILocation(line: 21, scope: !3)
!8 = !DISubroutineType(types: !{})
