let%kernel axpy (a : float32) (x : float32 vector) y (n : int32) = if n > 0 then y.(0) <- a *. x.(0);;
let singles = Vector.create Float32 1 and doubles = Vector.create Float64 1 in
let attempt launch = try launch () with Kernel_error report -> print_endline (List.hd (String.split_on_char '\n' report)) in
attempt (fun () -> axpy ~threads:1 2.0 singles);
attempt (fun () -> axpy ~threads:1 2.0 singles singles 1 1);
attempt (fun () -> axpy ~threads:1 2 singles singles 1);
attempt (fun () -> axpy ~threads:1 2.0 singles doubles 1);
attempt (fun () -> axpy ~threads:1 singles singles singles 1);
attempt (fun () -> axpy ~threads:1 2.0 singles singles "one");
attempt (fun () -> axpy ~threads:1 2.0 singles singles (1 lsl 31));
attempt (fun () -> Execute.run axpy ~threads:1 [Float64 2.0; Vec singles; Vec singles; Int64 1L]; print_endline "ran");;

(* stdout {|
val axpy : kernel =
  <axpy (a : float32) (x : float32 vector) (y : float32 vector) (n : int32)>
Kernel_error: axpy takes 4 arguments, but is given 2: the parameter y, a float32 vector, is missing
Kernel_error: axpy takes 4 arguments, but is given 5: n is its last parameter
Kernel_error: the parameter a of axpy is a float32, but argument 1 is an integer
Kernel_error: the parameter y of axpy is a float32 vector, but argument 3 is a float64 vector
Kernel_error: the parameter a of axpy is a float32, but argument 1 is a float32 vector
Kernel_error: the parameter n of axpy is an int32, but argument 4 is a string
Kernel_error: the parameter n of axpy is an int32, but argument 4 is the integer 2147483648, which does not fit
ran
- : unit = ()
|} *)
