(* A branch, a mutable local or a recursion may decide which vector a name stands for. *)
let spare = Vector.create Int32 2

let%kernel route (a : int32 vector) (b : int32 vector) =
  let i = get_global_id 0 in
  let rec relay src dst n = if n > 0 then (dst.(i) <- src.(i) + 1; relay dst src (n - 1)) in
  relay a b (3 + i);
  ignore (atomic_add (if i = 0 then a else b) i 100);
  let target = ref a in
  for _ = 1 to 3 do
    !target.(i) <- !target.(i) + 1000 * Vector.length !target;
    target := spare
  done

let a = Vector.create Int32 3 and b = Vector.create Int32 4
let () = route ~threads:2 a b; List.iter (fun v -> Printf.printf "%ld %ld\n" v.%[0] v.%[1]) [a; b; spare]

(* stdout {|
3102 3004
3 103
4000 4000
|} *)
