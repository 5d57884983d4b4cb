type 'a pair = { source : 'a vector; target : 'a vector }
type boundary = Wrap | Constant of float | Mirror of { table : float vector; gain : float32 }
type setting = { offset : int * int64; boundary : boundary; taps : float array; is_on : bool }

let%kernel filter { source; target } (setting : setting) bias =
  let i = global_idx_x and n = Vector.length source in
  let read k =
    if k < n then source.(k)
    else
      match setting.boundary with
      | Wrap -> source.(k - n)
      | Constant x -> x
      | Mirror m -> m.table.(k - n) *. m.gain
  in
  let weighted = Array.mapi (fun k tap -> tap *. read (i + k + fst setting.offset)) setting.taps in
  if setting.is_on then
    target.(i) <- Array.fold_left ( +. ) (match bias with Some b -> b | None -> Int64.to_float (snd setting.offset)) weighted

let show v = Vector.iter (Printf.printf " %g") v; print_newline ()

let () =
  let source = Vector.of_list Float32 [1.; 2.; 3.] and target = Vector.create Float32 3 in
  let setting = { offset = (0, 100L); boundary = Wrap; taps = [| 1.; 10. |]; is_on = true } in
  let run setting bias = filter ~threads:3 { source; target } setting bias; show target in
  run setting None;
  run { setting with boundary = Constant 7.0 } (Some 0.5);
  run { setting with boundary = Mirror { table = source; gain = 2.0 }; offset = (1, 0L) } None;
  run { setting with taps = [| 2. |] } (Some 0.0);
  run { setting with is_on = false } None;
  filter ~threads:3 { source; target = source } { setting with taps = [| 3. |] } None;
  show source

(* One kernel takes pairs of several kinds, and a whole record to store. *)
type point = { x : int32; y : float32 } [@@sarek.type]
let%kernel copy (from, into) = into.(global_idx_x) <- from.(global_idx_x)
let%kernel fill v element (wanted : bool) = if wanted then v.(global_idx_x) <- element

let () =
  let wide = Vector.create Int64 1 and points = Vector.create point_custom 1 and copies = Vector.create point_custom 1 in
  Execute.run fill ~threads:1 [Vec wide; Int 5; Bool true];
  Execute.run fill ~threads:1 [Vec wide; Int 6; Bool false];
  fill ~threads:1 points { x = 4l; y = 0.5 } true;
  copy ~threads:1 (points, copies);
  Printf.printf "%Ld %ld %g\n" wide.(0) copies.(0).x copies.(0).y;
  copy ~threads:2 (Vector.create Int64 2, wide)
(* stdout {|
 121 132 113
 21.5 32.5 73.5
 32 23 42
 2 4 6
 2 4 6
 103 106 109
5 4 0.5
|} *)
(* error {|
index 1 is out of bounds for into, of length 1
|} *)
