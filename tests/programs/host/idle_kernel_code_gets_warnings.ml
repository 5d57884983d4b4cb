let%kernel total (a : int32 vector) =
  let sum = 0 in
  for j = 0 to 3 do let sum = sum + a.(j) in () done;
  a.(0) <- sum

let[@sarek.module] square x = let spare = x + 1 in x * x
let%kernel twice (a : int32 vector) = a.(0) <- square a.(0) + square a.(1)

let%kernel counts (a : int32 vector) =
  let j = ref 5 in
  !j + 1;
  max a.(0) 1;
  for k = 7 to 0 do a.(k) <- !j done;
  for k = 0 downto 3 do a.(k) <- !j done

(* Each of these is near to a mistake, and is right. *)
let on_the_host x = let next = x + 1 in next
let[@sarek.module] push queue x = let place = atomic_inc queue 0 in queue.(place + 1) <- x; place
let%kernel fine (a : int32 vector) n =
  let _spare = 1 and (row, column) = (1, 2) in
  let%superstep caption = a.(3) <- on_the_host row in
  atomic_add a 3 1;
  (if n > 0 then atomic_add a 3 1 else 0);
  (try push a 4 with Exit -> 0);
  for k = 0 to n - 1 do a.(k) <- 0 done;
  for k = 2 to 2 do a.(k) <- 9 done

let a = Vector.create Int32 4
let () = fine ~grid:1 ~block:1 a 0; Vector.iter (Printf.printf "%ld ") a; print_newline ()

(* stdout {|
1 4 9 3 
|} *)
(* warning {|
this sum keeps its value
spare is never used
!j + 1;
max a.(0) 1;
write `7 downto 0`
write `0 to 3`
|} *)
