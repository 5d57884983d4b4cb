(* What a kernel calls in place of the function of Array with the same name, less its suffix. Those are builtins, or use
   what kernels lack; these need only init, make and loops. *)

let map_in_kernel f array = init (length array) (fun i -> f array.(i)) [@@private]

let copy_in_kernel array = init (length array) (fun i -> array.(i)) [@@private]

let sub_in_kernel array start count = init count (fun i -> array.(start + i)) [@@private]

let append_in_kernel first second =
  init (length first + length second) (fun i -> if i < length first then first.(i) else second.(i - length first))
[@@private]

let make_matrix_in_kernel rows columns x = init rows (fun _ -> make columns x) [@@private]

let init_matrix_in_kernel rows columns f = init rows (fun row -> init columns (f row)) [@@private]

let fill_in_kernel array start count x =
  assert (count >= 0);
  for i = 0 to count - 1 do array.(start + i) <- x done
[@@private]

(* The direction is the one that is right if the two arrays are one. *)
let blit_in_kernel source start target at count =
  assert (count >= 0);
  if at <= start then for i = 0 to count - 1 do target.(at + i) <- source.(start + i) done
  else for i = count - 1 downto 0 do target.(at + i) <- source.(start + i) done
[@@private]

let common_length left right = assert (length left = length right); length left [@@private]

let iter2_in_kernel f left right = for i = 0 to common_length left right - 1 do f left.(i) right.(i) done [@@private]

let map2_in_kernel f left right = init (common_length left right) (fun i -> f left.(i) right.(i)) [@@private]

let combine_in_kernel left right = map2_in_kernel (fun x y -> (x, y)) left right [@@private]

let exists2_in_kernel test left right = some_index (common_length left right) (fun i -> test left.(i) right.(i))
[@@private]

let for_all2_in_kernel test left right = not (exists2_in_kernel (fun x y -> not (test x y)) left right) [@@private]

let mem_in_kernel wanted array = exists (fun x -> x = wanted || (x <> x && wanted <> wanted)) array [@@private]

(* By insertion, which needs neither a stack nor a second array. *)
let stable_sort_in_kernel order array =
  for i = 1 to length array - 1 do
    let x = array.(i) and gap = ref i in
    while !gap > 0 && order array.(!gap - 1) x > 0 do
      array.(!gap) <- array.(!gap - 1);
      decr gap
    done;
    array.(!gap) <- x
  done
[@@private]
