// The FIFO whose area `make rtl` counts, and whose timing rtl/join.cpp keeps. A word can be read in
// the cycle after it is written, and appears in the cycle after that.
module fifo #(BITS = 64, DEPTH = 2) (
    input clock, reset,
    input write, input [BITS-1:0] d, output full,
    input read, output reg [BITS-1:0] q, output empty
);
  reg [BITS-1:0] words[0:DEPTH-1];
  reg [$clog2(DEPTH)-1:0] head, tail;
  reg [$clog2(DEPTH+1)-1:0] size;
  assign full = size == DEPTH;
  assign empty = size == 0;

  always @(posedge clock) begin
    if (write) words[tail] <= d;
    if (read) q <= words[head];
    if (write) tail <= tail == DEPTH - 1 ? 0 : tail + 1;
    if (read) head <= head == DEPTH - 1 ? 0 : head + 1;
    size <= size + write - read;
    if (!reset) {head, tail, size} <= 0;
  end
endmodule
