(* The second half of a kernel, from which a Sarek program takes what it launches. *)

(* The checker reads each of these by calling the function of its name. *)
type fields = { body_ir : kernel option }

(** What Execute.run_vectors takes, which is the kernel itself. It is never None. *)
let body_ir (half : kirc_kernel) : kernel option = Some ((), half)

type nonrec float32 = float32

type nonrec float64 = float64

type nonrec ('a, 'b, 'c) kirc_kernel = kirc_kernel

type ('a, 'b, 'c, 'd, 'e) sarek_kernel = kernel
