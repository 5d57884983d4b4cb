let ints l = print_endline (String.concat " " (List.map string_of_int l))
let seq s = ints (List.of_seq s)
let fails f = print_endline (try ignore (f ()); "no failure" with e -> Printexc.to_string e)

let () =
  let queue = Queue.create () in
  List.iter (fun n -> Queue.add n queue) [1; 2; 3];
  let first = Queue.pop queue in
  let saved = Queue.copy queue in
  Queue.push 4 queue;
  ints [first; Queue.peek queue; Queue.length queue; Queue.fold ( - ) 0 queue];
  Queue.transfer saved queue;
  seq (Queue.to_seq queue);
  print_endline (try string_of_int (Queue.take saved) with Queue.Empty -> "empty queue")

let () =
  let stack = Stack.create () in
  List.iter (fun n -> Stack.push n stack) [1; 2; 3];
  let top = Stack.pop stack in
  ints [top; Stack.top stack; Stack.length stack];
  seq (Stack.to_seq (Stack.of_seq (Seq.append (Option.to_seq (Some 1)) (Seq.return 2))));
  Stack.clear stack;
  print_endline (try string_of_int (Stack.pop stack) with Stack.Empty -> "empty stack")

let rec sieve numbers () =
  match numbers () with
  | Seq.Nil -> Seq.Nil
  | Seq.Cons (p, rest) -> Seq.Cons (p, sieve (Seq.filter (fun n -> n mod p <> 0) rest))

let () =
  seq (Seq.take 8 (sieve (Seq.ints 2)));
  seq (Seq.unfold (fun (a, b) -> Some (a, (b, a + b))) (0, 1) |> Seq.drop 3 |> Seq.take_while (( > ) 60));
  seq (Seq.init 3 succ |> Seq.flat_map (fun n -> Seq.take n (Seq.repeat n)) |> Seq.scan ( + ) 0);
  seq (Seq.iterate (( * ) 2) 1 |> Seq.map (fun n -> Printf.printf "(%d)" n; n) |> Seq.take 3)

let () =
  let answer = lazy (print_string "computing "; 42) in
  Printf.printf "%b " (Lazy.is_val answer);
  ints [Lazy.force answer + Lazy.force answer]

let ( let* ) = Result.bind
let number text = Option.to_result ~none:("not a number: " ^ text) (int_of_string_opt text)
let sum a b = let* a = number a in let* b = number b in Ok (a + b)

let () =
  List.iter (fun r -> print_endline (Result.fold ~ok:string_of_int ~error:Fun.id r)) [sum "1" "2"; sum "1" "x"];
  fails (fun () -> Option.get None);
  fails (fun () -> Result.get_ok (sum "" ""))

(* stdout {|
1 2 3 -9
2 3 4 2 3
empty queue
3 2 2
2 1
empty stack
2 3 5 7 11 13 17 19
2 3 5 8 13 21 34 55
0 1 3 5 8 11 14
(1)(2)(4)1 2 4
false computing 84
3
not a number: x
Invalid_argument("option is None")
Invalid_argument("result is Error _")
|} *)
