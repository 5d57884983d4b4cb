(* An array is zeroed each time that it is made, belongs to one thread, and can be handed to a helper. *)
let sum_of a = let total = ref 0.0 in for j = 0 to Array.length a - 1 do total := !total +. a.(j) done; !total
let slots = 3

let%kernel tally (out : float32 vector) =
  let i = get_global_id 0 in
  for turn = 1 to 2 do
    let bins = create_array (slots + 1) Local and pairs = create_array 2 Local in
    bins.((i + turn) mod 4) <- bins.((i + turn) mod 4) +. float (i * turn);
    pairs.(i land 1) <- (0.5, turn);
    out.(i) <- out.(i) +. sum_of bins +. fst pairs.(0) *. float (snd pairs.(0))
  done

let out = Vector.create Float32 4
let () = tally ~threads:4 out; Vector.iter (Printf.printf "%g\n") out

(* stdout {|
1.5
3
7.5
9
|} *)
