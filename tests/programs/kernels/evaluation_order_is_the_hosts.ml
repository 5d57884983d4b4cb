(* Each form evaluates its parts in the host's order. The digits of a result are the parts, as they ran. *)
type pair = { first : int; second : int }

let order which =
  let trace = ref 0 in
  let at k = trace := 10 * !trace + k; k in
  let both a b = a + b in
  let curried a = ignore (at 8); fun b -> a + b in
  let staged ~a = ignore (at 8); fun ~b ~c -> a + b + c in
  let defaulted ?(a = at 8) b = fun c -> a + b + c in
  ignore
    (match which with
     | 0 -> (match at 1, at 2 with a, b -> a + b)
     | 1 -> let a, b = at 1, at 2 in a + b
     | 2 -> let a = at 1 and b = at 2 in a + b
     | 3 -> at 1 |> both (at 2)
     | 4 -> both (at 1) @@ at 2
     | 5 -> (ignore (at 1); both) (at 2) (at 3)
     | 6 -> curried (at 1) (at 2)
     | 7 -> staged ~c:(at 1) ~a:(at 2) ~b:(at 3)
     | 8 -> let waiting = staged ~c:(at 1) ~b:(at 2) in ignore (at 3); waiting ~a:(at 4)
     | 9 -> let waiting = defaulted (at 1) in waiting (at 2)
     | 10 -> { (ignore (at 1); { first = 0; second = 0 }) with second = at 2 }.first
     | 11 -> { second = at 1; first = at 2 }.first
     | _ -> for _ = at 1 to at 2 do () done; 0);
  !trace

let () =
  let out = Parallel.init Int32 13 order in
  Vector.iteri (fun which digits -> assert (Int32.to_int digits = order which)) out;
  print_endline (String.concat " " (List.map Int32.to_string (Vector.to_list out)))

(* stdout {|
12 21 12 12 21 321 218 1328 12348 182 12 12 12
|} *)
