(* Branches, matches and loops, taken differently by neighbouring threads. *)
let classify i =
  match (i mod 3, i land 1 = 0) with
  | (0, true) -> 60
  | (0, _) | (_, true) when i > 6 -> 23
  | (1, b) as whole -> fst whole + if b then 100 else 200
  | (n, _) -> -n

let loops i =
  let total = ref 0 and rest = ref i in
  for up = 1 to i do total := !total + up done;
  for down = i downto 3 do total := !total * 2 - down done;
  let () = while !rest > 0 && (decr rest; !rest mod 4 <> 3) do incr total done in
  let () = assert (!rest >= 0) in
  !total

let%kernel both (out : int32 vector) (ends : int32 vector) =
  let i = get_global_id 0 in
  out.(2 * i) <- classify i;
  out.(2 * i + 1) <- loops i;
  (* The right side of && and || runs only when it is needed, and a loop may end at the largest integer. *)
  if (i < Vector.length ends && ends.(i) = 0) && (i = 0 || 10 / i > 0) then
    for _ = max_int - i to max_int do ends.(i) <- ends.(i) + 1 done

let out = Vector.create Int32 24 and ends = Vector.create Int32 3

let () =
  both ~threads:12 out ends;
  for i = 0 to 11 do
    assert (Int32.to_int out.(2 * i) = classify i && Int32.to_int out.(2 * i + 1) = loops i);
    Printf.printf "%ld " out.(2 * i)
  done;
  Printf.printf "| %ld %ld %ld\n" ends.(0) ends.(1) ends.(2)

(* stdout {|
60 201 -2 0 101 -2 60 201 23 23 23 -2 | 1 2 3
|} *)
