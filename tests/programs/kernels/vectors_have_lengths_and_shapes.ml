(* One kernel reads each launch's shape; bytes keep their low eight bits. *)
let%kernel transpose src dst =
  let r = get_global_id 1 and c = get_global_id 0 in
  dst.(c, r) <- src.(r, c)

let%kernel measure (cube : int32 vector) (out : int32 vector) =
  let scratch : int32 array = create_array 6 Local in
  for axis = 0 to 2 do out.%[axis] <- Vector.dim cube axis done;
  out.(3) <- Vector.length cube;
  out.(4) <- Array.length scratch;
  out.(5) <- cube.(1, 2, 3) - Vector.get cube 0

let%kernel brighten (pixels : uint8 vector) = pixels.(global_idx_x) <- pixels.(global_idx_x) + 100

let show v = print_endline (String.concat " " (List.map Int32.to_string (Vector.to_list v)))
let counting shape = Vector.reshape (Vector.init Int32 (List.fold_left ( * ) 1 shape) Int32.of_int) shape

let () =
  List.iter
    (fun (rows, cols) ->
      let dst = Vector.create Int32 (cols, rows) in
      transpose ~threads:(cols, rows) (counting [rows; cols]) dst;
      show dst)
    [(2, 3); (4, 2)];
  let out = Vector.create Int32 6 in
  measure ~threads:1 (counting [2; 3; 5]) out;
  show out;
  let pixels = Vector.of_list UInt8 [0; 155; 156; 255] in
  brighten ~threads:3 pixels;
  Printf.printf "%d %d %d %d\n" pixels.(0) pixels.(1) pixels.(2) pixels.(3)

(* stdout {|
0 3 1 4 2 5
0 2 4 6 1 3 5 7
2 3 5 30 6 28
100 255 0 255
|} *)
