#use "topfind";;
#require "sarek.ppx";;
module _ = Effect
let sqrt x = x + 1
open Sarek
open Spoc_core
open Sarek_stdlib.Std
module V = Spoc_core.Vector
module G = Sarek_stdlib.Gpu

let%kernel number (out : int32 vector) =
  let open Std in
  out.(G.global_idx_x) <- Sarek_stdlib.Std.thread_idx_x + 10

let () =
  let v = V.create Spoc_core.Vector.Int32 3 in
  Sarek.Execute.run number ~threads:3 [Sarek.Execute.Vec v];
  (* Opening Sarek does not bring back the library's sqrt. *)
  Printf.printf "%ld %d\n" v.(2) (sqrt 1)
(* stdout {|
12 2
|} *)
