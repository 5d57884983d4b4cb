let packed = Buffer.create 0

let () =
  Buffer.add_uint16_le packed 0x10102;
  Buffer.add_uint16_be packed (-2);
  Buffer.add_int32_le packed 0x01020304l;
  Buffer.add_int32_be packed (-3l);
  Buffer.add_int64_le packed 0x80000000_F0000001L;
  Buffer.add_int64_be packed 258L;
  let bytes = Buffer.to_bytes packed in
  Printf.printf "%Lx\n" (Bytes.get_int64_le bytes 12);
  Bytes.set_int64_le bytes 12 (-256L);
  (try Bytes.set_int64_le bytes 21 (-1L) with Invalid_argument _ -> print_endline "past the end");
  Bytes.iter (fun c -> Printf.printf "%02x" (Char.code c)) bytes;
  print_newline ()
(* stdout {|
80000000f0000001
past the end
0201fffe04030201fffffffd00ffffffffffffff0000000000000102
|} *)
