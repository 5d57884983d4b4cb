(* Each thread stores one element, in order, backwards, scattered and under a mask, and reads one through an index. *)
let n = 203

let%kernel shuffle source order ahead behind scattered =
  let i = get_global_id 0 in
  if i mod 3 <> 1 then ahead.(i) <- source.(i);
  behind.(n - 1 - i) <- source.(order.(i));
  scattered.(order.(i)) <- source.(i)

let order i = i * 37 mod n

let check kind make =
  let source = Vector.init kind n make and fresh () = Vector.init kind n (fun i -> make (i + 5)) in
  let ahead = fresh () and behind = fresh () and scattered = fresh () and before = fresh () in
  shuffle ~threads:n source (Vector.init Int32 n (fun i -> Int32.of_int (order i))) ahead behind scattered;
  let is_right i =
    ahead.(i) = (if i mod 3 <> 1 then source else before).(i)
    && behind.(n - 1 - i) = source.(order i)
    && scattered.(order i) = source.(i)
  in
  Printf.printf "%b " (List.for_all is_right (List.init n Fun.id))

let () =
  List.iter (fun kind -> check kind (fun i -> i * 0x9E3779B1)) [Int8; Int16];
  check Bool (fun i -> i * i mod 7 < 3);
  print_newline ()

(* An array keeps what a vector of its kind would, also where the kind is a value. *)
let through_array kind x =
  let v = Vector.of_list kind [x] in
  let%kernel triple v =
    let%shared s = Array.create kind 1 in
    s.(0) <- v.(0) + v.(0) + v.(0);
    Printf.printf "%b " (s.(0) = v.(0) + v.(0) + v.(0));
    v.(0) <- s.(0) / v.(0)
  in
  triple ~grid:1 ~block:1 v;
  v.(0)

let%kernel annotated () =
  let small : int8 array = create_array 2 Local and large : uint32 array = create_array 2 Local in
  let half : float16 array = create_array 2 Local in
  let%shared (brain : bfloat16) = 2 in
  let i = get_global_id 0 in
  small.(i) <- 200; large.(i) <- -1L; half.(i) <- 0.1; brain.(i) <- 0.1;
  Printf.printf "%d %Ld %.8f %.8f %g\n" small.(0) large.(0) half.(0) brain.(0) half.(1)

let () =
  Printf.printf "%d\n" (through_array UInt16 30000);
  annotated ~grid:1 ~block:1 ()

(* stdout {|
true true true 
false 0
-56 4294967295 0.09997559 0.10009766 0
|} *)
