// Serves a page on loopback and records its load. Every secret in it contains "hunter2".
// usage: node record.js PATH_OF_CHROMIUM
const http = require('node:http');
const { chromium } = require('playwright-core');

const page = `<link rel="stylesheet" href="/static/shop.css"><script>
  const post = { method: 'POST', headers: { Authorization: 'Bearer hunter2' }, body: 'pw=hunter2' };
  Promise.allSettled([
    fetch('/api/items?page=1'), fetch('/api/items?page=2&access_token=hunter2'),
    fetch('/api/login', post), fetch('/old'), fetch('/files/caf%C3%A9%20menu.txt'),
    fetch('/missing.json'),
  ].map(async (answer) => (await answer).text())).then(() => (document.title = 'done'));
</script>`;

const server = http.createServer((request, response) => {
  const status = { '/old': 302, '/missing.json': 404 }[request.url] ?? 200;
  response.statusCode = status;
  response.setHeader('Set-Cookie', 'session=hunter2');
  response.setHeader('Content-Type', request.url === '/' ? 'text/html' : 'text/plain');
  if (status === 302) response.setHeader('Location', '/new/place?code=hunter2');
  setTimeout(() => response.end(request.url === '/' ? page : 'hunter2'), request.url.length * 3);
});

server.listen(0, '127.0.0.1', async () => {
  const browser = await chromium.launch({ executablePath: process.argv[2] });
  const context = await browser.newContext({ recordHar: { path: 'shop.har' } });
  const tab = await context.newPage();
  await tab.goto(`http://127.0.0.1:${server.address().port}/`);
  await tab.waitForFunction(() => document.title === 'done');
  await context.close();
  await browser.close();
  server.close();
});
