let attempt f = match f () with _ -> print_endline "accepted" | exception Invalid_argument text -> print_endline text
let m = Vector.init Float32 (3, 5) float
let rows = Vector.broadcast (Vector.pick m 0) [2; 5]

let () =
  attempt (fun () -> Vector.slice ~axis:1 ~step:2 m 1 3);
  attempt (fun () -> Vector.slice ~step:(-1) m 1 3);
  attempt (fun () -> Vector.slice ~step:min_int m 2 max_int);
  attempt (fun () -> Vector.slice m 0 (-1));
  attempt (fun () -> Vector.slice m 4 0);
  attempt (fun () -> Vector.slice ~step:0 m 0 2);
  attempt (fun () -> Vector.pick ~axis:(-1) m 0);
  attempt (fun () -> Vector.pick m 3);
  attempt (fun () -> Vector.transpose ~axes:[1; 1] m);
  attempt (fun () -> Vector.transpose ~axes:[1] m);
  attempt (fun () -> Vector.broadcast m [5; 3]);
  attempt (fun () -> Vector.broadcast m [1 lsl 30; 3; 5]);
  attempt (fun () -> Vector.reshape (Vector.transpose m) [15]);
  attempt (fun () -> Vector.assign m (Vector.pick m 0));
  attempt (fun () -> Vector.concat [m; rows; Vector.transpose m]);
  attempt (fun () -> Vector.concat [m; Vector.create Float64 (1, 5)]);
  attempt (fun () -> Vector.concat []);
  attempt (fun () -> rows.(0, 0) <- 1.0);
  attempt (fun () -> Vector.fill (Vector.pick rows 1) 0.0);
  attempt (fun () -> Vector.blit m 0 rows 0 1);
  Printf.printf "%g\n" (Vector.fold_left ( +. ) 0.0 m);
  attempt (fun () -> Vector.slice ~step:(-1) (Vector.create Int32 0) (-1) 0);
  attempt (fun () -> Vector.slice ~step:max_int m 2 1);
  attempt (fun () -> Vector.reshape (Vector.slice m 1 2) [10])

(* stdout {|
Vector.slice: 3 elements from index 1 in steps of 2 are out of bounds for axis 1 of the shape (3, 5)
Vector.slice: 3 elements from index 1 in steps of -1 are out of bounds for axis 0 of the shape (3, 5)
Vector.slice: 4611686018427387903 elements from index 2 in steps of -4611686018427387904 are out of bounds for axis 0 of the shape (3, 5)
Vector.slice: -1 elements from index 0 in steps of 1 are out of bounds for axis 0 of the shape (3, 5)
Vector.slice: 0 elements from index 4 in steps of 1 are out of bounds for axis 0 of the shape (3, 5)
Vector.slice: ~step cannot be 0; Vector.broadcast repeats elements
Vector.pick: the shape (3, 5) has no axis -1; its axes count from 0
Vector.pick: index 3 is out of bounds for axis 0 of the shape (3, 5)
Vector.transpose: ~axes names axis 1 of the shape (3, 5) twice
Vector.transpose: ~axes names 1 of the 2 axes of the shape (3, 5)
Vector.broadcast: the shape (3, 5) cannot become (5, 3); counting from the last, each of its axes must have length 1 or the length asked for
Vector.broadcast: a vector has fewer than 2147483648 (2^31) elements, not 16106127360
Vector.reshape: this view of shape (5, 3) is not contiguous, so it cannot have the shape (15); reshape a Vector.copy of it
Vector.assign: the target has the shape (3, 5), but the source has (5); Vector.broadcast repeats it to fit
Vector.concat: vector 1 has the shape (3, 5) and vector 3 has (5, 3), but they may differ only along axis 0
Vector.concat: vector 1 holds float32, but vector 2 holds float64; Parallel.map_to converts
Vector.concat: the list is empty, so the result has no kind
this view of shape (2, 5) is a broadcast, which cannot be written; Vector.copy gives a vector that can
Vector.fill: this view of shape (5) is a broadcast, which cannot be written; Vector.copy gives a vector that can
Vector.blit: this view of shape (2, 5) is a broadcast, which cannot be written; Vector.copy gives a vector that can
105
accepted
accepted
accepted
|} *)
