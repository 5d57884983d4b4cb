(* Each function runs on the host and in a kernel, and the two rows must be equal. *)
type hit = { at : int; depth : float }
exception Hit of hit
exception Pair of int * bool
exception Maybe of int option
module Inner = struct exception Pair of int end

let rec search i k = if k > 40 then raise Not_found else if (i * 7 + k * k) mod 31 = 0 then k else search i (k + 1)
let rec walk i k =
  if (i + k) mod 9 = 0 then raise_notrace (Hit { at = k; depth = float k /. 4.0 });
  walk i (k + 2)
let through_recursion i =
  (try search i 0 with Not_found -> -1) + 100 * (try walk i 1 with Hit { at; depth } -> at + int_of_float depth)

let thrower i =
  match i mod 6 with
  | 0 -> raise Exit
  | 1 -> raise (Pair (i, i > 5))
  | 2 -> raise (Inner.Pair i)
  | 3 -> raise (Maybe (if i > 5 then Some i else None))
  | _ -> i
let nested i =
  try
    try thrower i + 1000 with
    | Pair (n, true) | Maybe (Some n) -> 10 * n
    | Inner.Pair n when n > 5 -> raise (Pair (n + 1, false))
  with
  | Pair (n, _) -> -n
  | Exit | Inner.Pair _ -> -100
  | e -> if e = Maybe None then -200 else -300

(* A case for values is outside the handlers, and a handler may call itself in tail position. *)
let rec retry i tries =
  match thrower i with
  | n when n > 9 -> raise (Pair (tries, true))
  | 4 | exception Exit -> 50 + tries
  | n -> n
  | exception Pair _ -> 77
  | exception _ -> retry (i + 1) (tries + 1)
let matched i = try retry i 0 with Pair (n, _) -> 900 + n

(* Operands go from right to left, so those on the left of a raise never run. *)
let order i =
  let trace = ref 0 in
  let note k = trace := 10 * !trace + k; k in
  let protect f = match f () with x -> ignore (note 8); x | exception e -> ignore (note 9); raise e in
  let sum = try protect (fun () -> note 1 + (if i land 1 = 0 then raise Exit else note 2) + note 3) with Exit -> 0 in
  10 * !trace + sum

(* Each call has a Stop of its own. *)
let with_stop body =
  let exception Stop of int in
  try body (fun n -> raise (Stop n)) with Stop n -> 2 * n
let generative i = with_stop (fun outer -> 1 + with_stop (fun inner -> if i < 6 then outer i else inner i))

let in_condition i =
  let k = ref 0 in
  (try while (if !k * !k > i then raise Exit); !k < 3 do incr k done; k := 50 with Exit -> ());
  !k

let chosen = Pair (3, true)
let[@sarek.inline 6] rec depth n = if n = 0 then raise chosen else if n = 4 then 0 else 1 + depth (n - 1)
let as_values i =
  let last = ref Not_found in
  (try ignore (thrower i) with e -> last := e);
  (try raise !last with Exit -> 1 | Not_found -> 2 | _ -> 3) + 10 * (try depth (i mod 7) with Pair (n, _) -> 3 + n)

let all row i =
  match row with
  | 0 -> through_recursion i
  | 1 -> nested i
  | 2 -> matched i
  | 3 -> order i
  | 4 -> generative i
  | 5 -> in_condition i
  | _ -> as_values i

let () =
  let found = Parallel.init Int32 (7 * 12) (fun k -> all (k / 12) (k mod 12)) in
  for row = 0 to 6 do
    for i = 0 to 11 do
      let expected = all row i in
      if Int32.to_int found.(12 * row + i) = expected then Printf.printf " %d" expected else print_string " DIFFERS"
    done;
    print_newline ()
  done

(* stdout {|
 1100 2099 799 1814 599 1599 312 1299 99 1099 2099 804
 -100 -1 -100 -200 1004 1005 -100 70 -9 90 1010 1011
 50 77 52 51 50 5 50 77 902 901 900 900
 390 32186 390 32186 390 32186 390 32186 390 32186 390 32186
 0 2 4 6 8 10 13 15 17 19 21 23
 1 2 2 2 3 3 3 3 3 50 50 50
 61 63 63 63 2 12 21 63 63 63 62 2
|} *)
