(* Threads that race read different values of x, and a device may keep only one of them past the barrier. So a test of x
   then says nothing about what was made of it before. The launches may fault or not, but stay within their vectors. *)
#check off;;
let%kernel through_a_vector (cell : int32 vector) (v : int32 vector) =
  let x = cell.(0) and i = ref 0 in
  i := x + thread_idx_x;
  cell.(0) <- 0;
  barrier ();
  if x >= 0 && x < 8 then v.(!i) <- 1

let%kernel through_shared_memory (cell : int32 vector) (v : int32 vector) =
  let%shared s = Array.create Int32 1 in
  s.(0) <- cell.(0);
  barrier ();
  let x = s.(0) and i = ref 0 in
  i := x + thread_idx_x;
  s.(0) <- 0;
  barrier ();
  if x >= 0 && x < 8 then v.(!i) <- 1

let () =
  [through_a_vector; through_shared_memory]
  |> List.iter (fun k ->
         try Execute.run k ~grid:1 ~block:256 [Vec (Vector.of_list Int32 [1000000000l]); Vec (Vector.create Int32 512)]
         with Kernel_fault _ -> ());
  print_endline "survived"

(* stdout {|
survived
|} *)
