let a = Dynarray.make 2 'a'
let () = Dynarray.append_list a ['b']; Dynarray.append_array a [|'c'; 'd'|]; Dynarray.append_seq a (String.to_seq "ef"); Dynarray.append_iter a String.iter "gh";
  Dynarray.append a (Dynarray.copy a); Dynarray.blit ~src:a ~src_pos:2 ~dst:a ~dst_pos:16 ~len:5;
  print_endline (String.of_seq (Dynarray.to_seq a)); print_endline (String.of_seq (Dynarray.to_seq_rev a))

(* stdout {|
aabcdefghaabcdefbcdef
fedcbfedcbaahgfedcbaa
|} *)
