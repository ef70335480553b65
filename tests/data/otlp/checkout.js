// Traces one checkout through two services, and saves it as OTLP JSON, OTLP protobuf and Zipkin
// JSON. The spans are given their times, in milliseconds, so that the weights can be worked out.
const fs = require('node:fs');
const http = require('node:http');
const { ROOT_CONTEXT, SpanKind, SpanStatusCode, trace } = require('@opentelemetry/api');
const { ZipkinExporter } = require('@opentelemetry/exporter-zipkin');
const { JsonTraceSerializer, ProtobufTraceSerializer } = require('@opentelemetry/otlp-transformer');
const { resourceFromAttributes } = require('@opentelemetry/resources');
const sdk = require('@opentelemetry/sdk-trace-base');

const finished = new sdk.InMemorySpanExporter();
const at = (ms) => [1700000000, ms * 1e6];

function service(name) {
  const tracer = new sdk.BasicTracerProvider({
    resource: resourceFromAttributes({ 'service.name': name, 'host.name': `${name}-1`, shard: 3 }),
    spanProcessors: [new sdk.SimpleSpanProcessor(finished)],
  }).getTracer('checkout');
  return (parent, operation, start, end, options, work) => {
    const context = parent ? trace.setSpan(ROOT_CONTEXT, parent) : ROOT_CONTEXT;
    const span = tracer.startSpan(operation, { ...options, startTime: at(start) }, context);
    work?.(span);
    span.end(at(end));
    return span;
  };
}

const storefront = service('storefront');
const payments = service('payments');
const root = storefront(null, 'GET /checkout', 0, 100, { kind: SpanKind.SERVER });
storefront(root, 'load cart', 5, 20, {
  attributes: { items: ['tea', 'cups'], total: 12.5, cached: false, calls: 7 },
});
const call = storefront(root, 'POST /charge', 25, 70, { kind: SpanKind.CLIENT });
const charge = payments(call, 'charge', 30, 65, { kind: SpanKind.SERVER }, (span) => {
  span.setAttribute('http.response.status_code', 502);
  span.addEvent('retry', { attempt: 2 }, at(50));
  span.setStatus({ code: SpanStatusCode.ERROR, message: 'bank is down' });
});
payments(charge, 'SELECT card', 35, 45);
storefront(root, 'GET /stock', 30, 80, { kind: SpanKind.CLIENT });
storefront(root, 'send receipt', 90, 130, { kind: SpanKind.PRODUCER });

const spans = finished.getFinishedSpans();
fs.writeFileSync('checkout.json', JsonTraceSerializer.serializeRequest(spans));
fs.writeFileSync('checkout.pb', ProtobufTraceSerializer.serializeRequest(spans));
const zipkin = http.createServer((request, response) => {
  request.pipe(fs.createWriteStream('checkout.zipkin.json')).on('close', () => response.end());
});
zipkin.listen(0, '127.0.0.1', () => {
  const url = `http://127.0.0.1:${zipkin.address().port}/api/v2/spans`;
  new ZipkinExporter({ url }).export(spans, () => zipkin.close());
});
