open Spoc_core

type ('a, 'b) vector = ('a, 'b) Vector.t

let make (kind : ('a, 'b) Vector.kind) f : ('a, 'b) vector = Vector.init kind 4 f
let total (v : (float, Bigarray.float32_elt) Vector.t) = Vector.fold_left ( +. ) 0.0 v
let%kernel halve (bytes : uint8 vector) (v : (float32, _) vector) = v.(global_idx_x) <- float bytes.(global_idx_x) /. 2.0

let () =
  let device = Device.get_default () in
  let bytes = make UInt8 (fun i -> 250 + i) and v = make Vector.float32 float in
  Transfer.to_device bytes device;
  Transfer.to_device (Vector.create Int32 0) device;
  Vector.unsafe_set bytes 0 2;
  halve ~threads:4 bytes v;
  Transfer.flush device;
  Transfer.to_cpu ~force:true v;
  Vector.blit ~len:1 ~dst:v ~dst_off:3 ~src:v ~src_off:0;
  Vector.blit v 0 v 2 1;
  Vector.map_inplace (fun x -> 2.0 *. x) v;
  Printf.printf "%g %ld\n" (total v) (Vector.unsafe_get (Vector.map Int32.of_float Int32 v) 1);
  try halve ~threads:4 v v with Spoc_framework.Backend_error.Backend_error _ -> print_endline "refused"

(* Some of Sarek's programs make the name mean an array, so that a helper compiles on the host. *)
type 'a vector = 'a array

let[@sarek.module] mirror (source : 'a vector) (target : 'a vector) (n : int) (i : int) : unit = target.(n - 1 - i) <- source.(i)
let%kernel reverse (a : int32 vector) (b : int32 vector) (n : int32) = mirror a b n global_thread_id

let () =
  let b = Vector.create Int32 4 in
  reverse ~threads:4 (make Int32 Int32.of_int) b 4;
  Printf.printf "%ld\n" b.(0)
(* stdout {|
257 251
refused
3
|} *)
