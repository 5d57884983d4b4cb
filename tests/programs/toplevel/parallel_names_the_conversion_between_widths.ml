let () = ignore (Parallel.map (fun x -> Float64.of_float32 x) (Vector.create Float16 2));;
let () = ignore (Parallel.map Int64.of_int32 (Vector.create Int32 2));;
let () = ignore (Parallel.map_to Complex64 (fun (z : complex32) -> z) (Vector.create Complex32 2));;

(* error {|
`Float64.to_float32 x` rounds one
`Int64.to_int n` narrows one
widen the parts, as in
|} *)
