(* Matrix products. Of two matrices, each element is a chain of fused multiply-adds in the order of k, so the three
   kernels below give the same bits, and the device and the sizes choose among them. *)

(* For small or thin matrices. A thread keeps four rows of one column, so that each element of b that it loads is used
   four times. Neighbouring blocks go down the columns, which keeps Native's gangs as narrow as a block. *)
let multiply_directly device (rows, depth, cols) a b result =
  let zero = zero_in (widened_kind a) and plus_product = plus_product_for a in
  let%kernel matmul a b result =
    let col = block_dim_x * block_idx_y + thread_idx_x and top = 4 * (block_dim_y * block_idx_x + thread_idx_y) in
    if col < cols && top < rows then begin
      let row k = min (top + k) (rows - 1) in
      let s0 = ref zero and s1 = ref zero and s2 = ref zero and s3 = ref zero in
      for k = 0 to depth - 1 do
        let x = b.(k * cols + col) in
        s0 := plus_product !s0 a.(row 0 * depth + k) x;
        s1 := plus_product !s1 a.(row 1 * depth + k) x;
        s2 := plus_product !s2 a.(row 2 * depth + k) x;
        s3 := plus_product !s3 a.(row 3 * depth + k) x
      done;
      let put k sum = if top + k < rows then result.((top + k) * cols + col) <- sum in
      put 0 !s0; put 1 !s1; put 2 !s2; put 3 !s3
    end
  in
  let width, height = if Device.lanes device > 1 then (4 * Device.lanes device, 1) else (32, 4) in
  let grid = (chunks rows (4 * height), chunks cols width) in
  with_contiguous a (fun a -> with_contiguous b (fun b -> matmul ~grid ~block:(width, height) a b result))
[@@private]

(* Copies `element k line` into panels of `width` lines, as (panel, k, line), so that a product reads each panel from
   end to end. Zeros make the depth up to `padded_depth`, a multiple of 4. They come first, since adding one to a sum of
   -0.0 would change it. *)
let pack_panels kind ~width ~lines ~depth ~padded_depth element =
  let panels = scratch kind (chunks lines width * padded_depth * width) in
  let zero = zero_in kind and padding = padded_depth - depth in
  let%kernel pack panels =
    let line = get_global_id 0 in
    for j = 0 to 3 do
      let k = 4 * get_global_id 1 + j - padding and width = get_local_size 0 in
      panels.((get_group_id 0 * padded_depth + padding + k) * width + get_local_id 0) <-
        (if line < lines && k >= 0 then element k line else zero)
    done
  in
  pack ~grid:(chunks lines width, padded_depth / 4) ~block:width panels;
  panels
[@@private]

(* For Native. A block is one register's lanes. Each thread keeps `height` rows of `span` columns in registers. With
   AVX-512, 6 x 4 runs half as fast again as 8 x 3 or 12 x 2. With AVX2, 4 x 2 is twice as fast as 6 x 2, for which LLVM
   loads all eight factors first and spills. Neighbouring blocks go down a panel of b, which is cut into slabs that stay
   in the second-level cache. *)
let multiply_by_panels ~lanes (rows, depth, cols) a b result =
  let kind = widened_kind a and plus_product = plus_product_for a in
  let words = element_size kind / 4 and registers = match lanes with 16 -> 24 | 8 -> 8 | _ -> 12 in
  let span = max 1 ((if lanes = 16 then 4 else 2) / words) in
  let height = registers / (span * words) and width = lanes * span in
  (* Between slabs the sums wait in the result, which would round those of a 16-bit float. *)
  let slab = if holds_floats a && kind <> Vector.kind a then depth else 1024 in
  let grid = (chunks rows height, chunks cols width) and height = constant height and span = constant span in
  for start = 0 to chunks depth slab - 1 do
    let start = start * slab in
    let count = min slab (depth - start) and resumes = constant (if depth > slab then 1 else 0) in
    let padded_depth = 4 * chunks count 4 in
    let padding = padded_depth - count in
    let%kernel matmul a panels result =
      let lanes = get_local_size 0 and top = height () * get_group_id 0 and panel = get_group_id 1 in
      let sums = create_array (height () * span ()) Local in
      let each_result visit =
        for i = 0 to height () - 1 do
          for j = 0 to span () - 1 do
            let row = top + i and col = (panel * span () + j) * lanes + get_local_id 0 in
            if row < rows && col < cols then visit (i * span () + j) (row * cols + col)
          done
        done
      in
      if resumes () = 1 && start > 0 then each_result (fun own place -> sums.(own) <- result.(place));
      for k = 0 to count - 1 do
        for i = 0 to height () - 1 do
          let x = a.(min (top + i) (rows - 1) * depth + (start + k)) in
          for j = 0 to span () - 1 do
            let y = panels.(((panel * padded_depth + padding + k) * span () + j) * lanes + get_local_id 0) in
            sums.(i * span () + j) <- plus_product sums.(i * span () + j) x y
          done
        done
      done;
      each_result (fun own place -> result.(place) <- sums.(own))
    in
    let element = code (fun k col -> b.(start + k, col)) in
    consume
      (fun panels -> matmul ~grid ~block:lanes a panels result)
      (pack_panels kind ~width ~lines:cols ~depth:count ~padded_depth element)
  done
[@@private]

(* For GPUs. A block of 16 x 16 threads makes a square tile, in which each keeps `share` x `share` sums. It passes a
   panel of a and one of b through shared memory, `step` values of k at a time, and loads the next while it works. *)
let multiply_by_tiles ~share (rows, depth, cols) a b result =
  let kind = widened_kind a and plus_product = plus_product_for a in
  let side = 16 * share and step = if element_size kind <= 8 then 16 else 8 in
  let steps = chunks depth step in
  let pack = pack_panels kind ~width:side ~depth ~padded_depth:(steps * step) in
  let left = pack ~lines:rows (code (fun k row -> a.(row, k)))
  and right = pack ~lines:cols (code (fun k col -> b.(k, col))) in
  let each_step = unrolled step and each_share = unrolled share and share = constant share and step = constant step in
  let%kernel matmul left right result =
    let share = share () and t = get_local_id 0 in
    let side = 16 * share in
    let slice = step () * side in
    let%shared left_slice = create_array slice Shared in
    let%shared right_slice = create_array slice Shared in
    let next_left = create_array (slice / 256) Local and next_right = create_array (slice / 256) Local in
    let xs = create_array share Local and ys = create_array share Local and sums = create_array (share * share) Local in
    (* A thread's elements come in runs of four, each of which is one load. A warp is 4 x 8 threads. *)
    let in_runs threads own i = let run = min 4 share in run * own + (i mod run) + i / run * run * threads in
    let down = ((t lsr 3) land 3) + 4 * (t lsr 6) and across = (t land 7) + 8 * ((t lsr 5) land 1) in
    let each_load visit = for j = 0 to slice / 256 - 1 do visit j (in_runs 256 t j) done in
    let load s =
      each_load (fun j place ->
          next_left.(j) <- left.((get_group_id 1 * steps + s) * slice + place);
          next_right.(j) <- right.((get_group_id 0 * steps + s) * slice + place))
    in
    load 0;
    for s = 0 to steps - 1 do
      each_load (fun j place -> left_slice.(place) <- next_left.(j); right_slice.(place) <- next_right.(j));
      barrier ();
      load (min (s + 1) (steps - 1));
      each_step (fun k ->
          each_share (fun i -> xs.(i) <- left_slice.(k * side + in_runs 16 down i));
          each_share (fun j -> ys.(j) <- right_slice.(k * side + in_runs 16 across j));
          each_share (fun i ->
              each_share (fun j -> sums.(i * share + j) <- plus_product sums.(i * share + j) xs.(i) ys.(j))));
      barrier ()
    done;
    for i = 0 to share - 1 do
      let row = side * get_group_id 1 + in_runs 16 down i in
      if row < rows then
        for j = 0 to share - 1 do
          let col = side * get_group_id 0 + in_runs 16 across j in
          if col < cols then result.(row * cols + col) <- sums.(i * share + j)
        done
    done
  in
  matmul ~grid:(chunks cols side, chunks rows side) ~block:256 left right result;
  discard left;
  discard right
[@@private]

(* Packing costs a pass over the operands, and the larger kernels take longer to compile, so they need enough work. A
   driver that runs on the CPU has neither lanes that a kernel can count on nor cheap barriers. *)
let multiply_matrices ((rows, depth, cols) as sizes) a b result =
  let work = rows * cols * depth and device = Device.get_default () in
  if rows < 32 || cols < 32 || work < 1 lsl 19 || (max rows cols + 128) * (depth + 16) > 0x7fffffff then
    multiply_directly device sizes a b result
  else
    let lanes = Device.lanes device and cores = Device.cores device and size = element_size (widened_kind a) in
    if lanes > 1 && work >= 1 lsl 25 then with_contiguous a (fun a -> multiply_by_panels ~lanes sizes a b result)
    else if suits_tiles device && work >= cores lsl 19 then
      let fills_the_cores = min rows cols > 64 && chunks rows 128 * chunks cols 128 >= cores in
      multiply_by_tiles ~share:(if size > 8 then 2 else if size = 4 && fills_the_cores then 8 else 4) sizes a b result
    else multiply_directly device sizes a b result
[@@private]

(* The dot product of each line along that axis with a flat vector. *)
let multiply_lines ~axis matrix flat result =
  let matrix, lines, _ = lines_along "matmul" axis matrix and plus_product = plus_product_for flat in
  if axis = 1 then sum_lines lines (code (fun sum i k -> plus_product sum matrix.(i) flat.(k))) result
  else sum_lines lines (code (fun sum i k -> plus_product sum flat.(k) matrix.(i))) result
[@@private]

(** The product of a matrix of shape (m, k) and one of shape (k, n), in a new vector or in into. Each element is summed
    in order. Either may be a flat vector of length k instead, and then each element is summed as by dot. *)
let matmul ?into (a : 'a vector) (b : 'a vector) : 'a vector =
  check_kinds "matmul" a b;
  check_numbers "matmul" a;
  let shape, write =
    match (Vector.shape a, Vector.shape b) with
    | [rows; depth], [inner; cols] when depth = inner -> ([rows; cols], multiply_matrices (rows, depth, cols) a b)
    | [rows; depth], [inner] when depth = inner -> ([rows], multiply_lines ~axis:1 a b)
    | [depth], [inner; cols] when depth = inner -> ([cols], multiply_lines ~axis:0 b a)
    | [depth], [inner] when depth = inner -> ([1], multiply_lines ~axis:0 b a)
    | _ ->
      invalid_arg
        (Printf.sprintf
           "Parallel.matmul needs the shapes (m, k) and (k, n), or (k) in place of either, but these are (%s) and (%s)"
           (show_shape a) (show_shape b))
  in
  write_result "matmul" into (Vector.kind a) shape write ~is_in_the_way:(fun into ->
      Vector.may_overlap a into || Vector.may_overlap b into)
