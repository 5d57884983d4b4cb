let%kernel read (v : int32 vector) (i : int32) (out : int32 vector) = out.(0) <- v.(i)
let%kernel read2 (v : int32 vector) (r : int32) (c : int32) (out : int32 vector) = out.(0) <- v.(r, c)
let m = Vector.init Int32 (4, 6) Int32.of_int and out = Vector.create Int32 1
let first_line text = List.hd (String.split_on_char '\n' text)
let attempt f = try f () with Kernel_fault text | Kernel_error text -> print_endline (first_line text)

let () =
  attempt (fun () -> read ~threads:1 (Vector.pick m 1) 6 out);
  attempt (fun () -> read ~threads:1 (Vector.pick m 1) (-1) out);
  attempt (fun () -> read2 ~threads:1 (Vector.transpose m) 0 4 out);
  attempt (fun () -> read ~threads:1 m 0 (Vector.broadcast out [2; 3]));
  attempt (fun () -> read ~threads:(1, 1, 1, 1) m 0 out)

(* stdout {|
Kernel_fault: index 6 is out of bounds for v, of length 6
Kernel_fault: index -1 is out of bounds for v, of length 6
Kernel_fault: index 4 is out of bounds for axis 1 of v, of length 4
Kernel_error: read writes out, but that is a broadcast, of shape (2, 3), which cannot be written
Kernel_error: a launch has at most 3 axes, but ~threads has 4
|} *)
