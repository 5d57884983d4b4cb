(* The part of Kernel that gives counts as a record. *)

type costs = {
  loads : int;
  stores : int;
  flops : int;
  bank_conflicts : int;
  atomic_conflicts : int;
  divergent_branches : int;
}

(** Runs the function with its launches on the Interpreter, and gives what they would cost a GPU, as the ints
    { loads; stores; flops; bank_conflicts; atomic_conflicts; divergent_branches }. Loads and stores are 32-byte
    transactions. It shows nothing. *)
let measure (f : unit -> 'a) : costs =
  let loads, stores, flops, bank_conflicts, atomic_conflicts, divergent_branches = counts f in
  { loads; stores; flops; bank_conflicts; atomic_conflicts; divergent_branches }
