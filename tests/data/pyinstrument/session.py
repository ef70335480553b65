import pyinstrument
from pyinstrument.renderers import JSONRenderer

with pyinstrument.Profiler(interval=0.005) as profiler:
    import shop
profiler.last_session.save("shop.pyisession")
open("shop.json", "w").write(profiler.output(JSONRenderer()))
