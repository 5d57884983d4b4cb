(* What Sarek programs ask of a kernel's IR, under Sarek_ir, Sarek_ir_types or Sarek_ir_pp. Here that is the kernel. *)

(* The checker reads each of these by calling the function of its name. *)
type fields = { kern_name : string }

(** The same as Kernel.name. *)
let kern_name ir = Kernel.name ir

(** Prints the kernel in isarek's IR. *)
let print_kernel ir = print_string (Kernel.source "ir" ir)

type nonrec kernel = kernel
