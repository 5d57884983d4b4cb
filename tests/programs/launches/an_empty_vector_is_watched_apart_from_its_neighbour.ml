let%kernel mark (none : int64 vector) (bytes : uint8 vector) =
  let i = global_idx_x in
  if i < Vector.length none then none.(i) <- 1L;
  bytes.(i * 7 mod 512) <- i land 1

let bytes = Vector.create UInt8 512
let () =
  mark ~grid:4 ~block:128 (Vector.create Int64 0) bytes;
  Printf.printf "%d\n" (Parallel.sum bytes)

(* stdout {|
256
|} *)
