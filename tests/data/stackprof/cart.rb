require "json"
require "stackprof"

class Cart
  def price(n) = n < 2 ? n : price(n - 1) + price(n - 2)
  def labels = Array.new(20_000) { |i| i.to_s }
  def total = 3.times { price(25); labels }
end

def record(file, **options)
  File.write(file, JSON.generate(StackProf.run(**options) { Cart.new.total }))
end

record("cpu.json", mode: :cpu, interval: 2000, raw: true, metadata: { shop: "demo", tills: [1, 2] })
record("object.json", mode: :object, interval: 1000, raw: true)
record("summary.json", mode: :wall, interval: 2000)
StackProf.run(mode: :cpu, out: "binary.dump") { Cart.new.total }
