exception Plain
exception Detailed of int * string * float * bool * int list

module Inner = struct exception Nested of char end

let () =
  [Plain; Detailed (-1, "a\n\"b\"", 2., true, [1]); Inner.Nested 'A'; Not_found; Exit; Failure "why"; Stack_overflow;
   Out_of_memory; Division_by_zero; Assert_failure ("a.ml", 3, 4); Match_failure ("a.ml", 3, 4)]
  |> List.iter (fun e -> print_endline (Printexc.to_string e))

let () =
  try Fun.protect ~finally:(fun () -> raise Plain) (fun () -> print_endline "work")
  with Fun.Finally_raised Plain -> print_endline "clean-up failed"

(* stdout {|
Plain
Detailed(-1, "a\n\"b\"", 2., 1, _)
Inner.Nested(65)
Not_found
Stdlib.Exit
Failure("why")
Stack overflow
Out of memory
Division_by_zero
File "a.ml", line 3, characters 4-10: Assertion failed
File "a.ml", line 3, characters 4-9: Pattern matching failed
work
clean-up failed
|} *)
