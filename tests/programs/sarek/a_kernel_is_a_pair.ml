open Sarek

let whole = [%kernel fun (v : int32 vector) (n : int32) -> if global_thread_id < n then v.(global_thread_id) <- v.(global_thread_id) + 1]
let _, named = [%kernel fun (v : int32 vector) (n : int32) -> v.(global_thread_id) <- v.(global_thread_id) * n]
let v = Vector.create Vector.int32 4

let launch (_, half) n =
  match half.Kirc_types.body_ir with
  | None -> assert false
  | Some ir ->
      Execute.run_vectors ~device:(Device.get_default ()) ~ir ~args:[Vec v; Int n] ~block:(Execute.dims1d 2)
        ~grid:(Execute.grid_for ~problem_size:3 ~block_size:2) ~shared_mem:64 ();
      print_endline ir.Sarek_ir.kern_name

let kernels = [whole; ((), named)]

let () =
  List.iter (fun k -> launch k 3) kernels;
  (match whole with (), half -> half ~threads:4 v 1);
  (whole |> snd) ~threads:4 v 2;
  let ((_, {Kirc_types.body_ir}) as both) = whole in
  both ~threads:4 v 4;
  Option.get body_ir ~threads:4 v 4;
  Printf.printf "%d halves:" (List.length (List.map snd kernels));
  Vector.iter (Printf.printf " %ld") v;
  print_newline ()
(* stdout {|
whole
named
2 halves: 7 6 5 2
|} *)
