type shape = Disc of { radius : float32; hits : int32 } | Gap [@@sarek.type]

let%kernel swell (shapes : shape vector) =
  let i = global_idx_x in
  match shapes.(i) with
  | Disc { radius; hits } -> shapes.(i) <- Disc { radius = 2.0 *. radius; hits = hits + 1 }
  | Gap -> ()

let () =
  let shapes = Vector.of_list shape_custom [Gap; Disc { radius = 1.5; hits = 4 }] in
  swell ~threads:2 shapes;
  Vector.iter (function Disc d -> Printf.printf "%g %ld\n" d.radius d.hits | Gap -> print_endline "gap") shapes
(* stdout {|
gap
3 5
|} *)
