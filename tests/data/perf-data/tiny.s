# The program of the committed recordings. It is in assembly so that it builds to the same addresses
# anywhere. _start calls outer, which calls spin both directly and through middle.
	.macro function name
	.globl \name
	.type \name, @function
\name:	.cfi_startproc
	push %rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	mov %rsp, %rbp
	.endm

	.macro return name
	pop %rbp
	.cfi_def_cfa_offset 8
	ret
	.cfi_endproc
	.size \name, . - \name
	.endm

	.text
	.globl _start
	.type _start, @function
_start:	.cfi_startproc
	.cfi_undefined %rip
	xor %ebp, %ebp
	call outer
	mov $60, %eax
	xor %edi, %edi
	syscall
	.cfi_endproc
	.size _start, . - _start

	function outer
	call spin
	call _ZN4tiny6middleEv
	return outer

	function _ZN4tiny6middleEv
	call spin
	call spin
	return _ZN4tiny6middleEv

	function spin
	mov $8000000, %ecx
1:	imul %eax, %eax
	dec %ecx
	jnz 1b
	return spin
