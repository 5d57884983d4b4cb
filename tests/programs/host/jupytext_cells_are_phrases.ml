(* %% *)
let six = 6
(* %% [markdown] *)
(* Jupytext does not escape a 3.5" disk, (* or a star *)
(* in brackets. *)

(* %% tags=["a"] *)
print_int six;
(* %% *)
print_int (succ
  (* %% is an ordinary comment here *)
  six);
print_newline ()

(* stdout {|
67
|} *)
