(* A strided index that starts again at the front: in a load, in a store, and along a loop. *)
let ring = Vector.init Int32 256 Int32.of_int

let%kernel read (out : int32 vector) = let x = thread_idx_x in out.(x) <- ring.(x * 3 mod 256)
let%kernel write (out : int32 vector) = let x = thread_idx_x in out.(x * 3 land 255) <- x

let%kernel add_up (out : int32 vector) =
  let sum = ref 0 in
  for k = 0 to 127 do sum := !sum + ring.(k * 3 land 255) done;
  out.(thread_idx_x) <- !sum

let check kernel holds =
  let out = Vector.create Int32 256 in
  Execute.run kernel ~grid:1 ~block:128 [Vec out];
  Printf.printf "%b\n" (List.for_all (holds (fun i -> Int32.to_int out.(i))) (List.init 128 Fun.id))

let () =
  check read (fun out x -> out x = x * 3 mod 256);
  check write (fun out x -> out (x * 3 mod 256) = x);
  check add_up (fun out x -> out x = 13632)

(* stdout {|
true
true
true
|} *)
