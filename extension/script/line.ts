// One program's view of the browser. chrome.debugger has sessions for tabs and their frames, but none for the
// browser itself, so a line stands in for that, as if its own tabs were all there are.

import { hold, stepAside } from './boxes.js';
import type { Job } from './model/shapes.js';
import { runModel } from './offscreenclient.js';
import { type Errand, doErrand, pathOfDownload } from './reach.js';
import type { Command } from './shapes.js';
import { flagged, keepBehind, openTab, setFlag } from './tabs.js';

type Params = Record<string, unknown>;

/** A tab, or a frame of another site in it. */
interface Session {
  tabId: number;
  sessionId?: string;
  /** True while errand intercepts on this session itself, as well as on the browser's. */
  routed?: boolean;
}

// A worker that the browser has stopped leaves its tabs attached, with no one to let their requests go on.
const swept = chrome.debugger.getTargets().then((all) => Promise.allSettled(all.flatMap(({ attached, tabId }) => (attached && tabId ? chrome.debugger.detach({ tabId }) : []))));

const nameOf = (source: chrome.debugger.DebuggerSession): string => source.sessionId ?? `tab ${source.tabId}`;

/** How long the news that a tab is gone may take, after the refusal of a command for it. */
const newsTime = 1000;

const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** chrome.debugger passes on a refusal of the protocol as JSON. Its own are in words. */
const isProtocols = (error: unknown): boolean => messageOf(error).startsWith('{');

const refusalOf = (error: unknown): object => (isProtocols(error) ? (JSON.parse(messageOf(error)) as object) : { code: -32000, message: messageOf(error) });

/** chrome.debugger itself refuses when it has lost the tab. The news of that is the better answer, so it is let go first. */
async function send({ tabId, sessionId }: Session, method: string, params?: Params): Promise<object | undefined> {
  try {
    return await chrome.debugger.sendCommand({ tabId, sessionId }, method, params);
  } catch (error) {
    if (!isProtocols(error)) await new Promise((done) => setTimeout(done, newsTime));
    throw error;
  }
}

export class Line {
  /** The last tab that errand has closed itself. */
  closing?: number;
  private readonly sessions = new Map<string, Session>();
  private readonly targets = new Map<number, string>();
  /** The requests that wait for the word of the browser's session. */
  private readonly paused = new Map<unknown, { name: string; event: Params }>();
  /** Those that have gone on to a tab's own session, and whose answers the browser's session is to see. */
  private readonly wantsAnswer = new Set<unknown>();
  /** The session of each request whose site has asked for HTTP authentication. */
  private readonly challenges = new Map<unknown, string>();
  /** The address of each download. */
  private readonly downloads = new Map<unknown, string>();
  private readonly ending = new AbortController();
  private patterns: unknown;
  private watching = false;

  /** With only, it has that tab, or for zero none, in place of those that are shared. */
  constructor(private readonly post: (message: object) => void, readonly only?: number) {}

  has(tab?: number): boolean {
    return tab !== undefined && this.targets.has(tab);
  }

  async obey({ id, sessionId, method, params = {} }: Command): Promise<void> {
    try {
      const result = await (sessionId ? this.forSession(sessionId, method, params) : this.forBrowser(method, params));
      this.post({ id, sessionId, result: result ?? {} });
    } catch (error) {
      this.post({ id, sessionId, error: refusalOf(error) });
    }
  }

  private async forSession(name: string, method: string, params: Params): Promise<object | undefined> {
    const session = this.sessions.get(name);
    if (!session) throw new Error('the tab is closed, or no longer errand’s');
    switch (method) {
      case 'Page.bringToFront':
        return {};
      case 'Fetch.enable':
      case 'Fetch.disable':
        session.routed = method === 'Fetch.enable';
        return this.intercept(session);
      case 'Fetch.continueRequest':
        return send(session, method, this.wantsAnswer.delete(params.requestId) ? { ...params, interceptResponse: true } : params);
      case 'Fetch.fulfillRequest': // a route's own answer is not paused, so the browser's session is told of it
        if (this.wantsAnswer.delete(params.requestId)) {
          this.post({ method: 'Fetch.requestPaused', params: { requestId: params.requestId, responseStatusCode: params.responseCode } });
        }
        break;
      case 'Errand.makeWay': {
        const [{ active }] = await Promise.all([chrome.tabs.get(session.tabId), stepAside(session.tabId, params.on ? 'faint' : 'no')]);
        return { inFront: active };
      }
      case 'Errand.do':
        return { lines: await doErrand(params as unknown as Errand, session.tabId) };
      case 'Page.captureScreenshot':
        await stepAside(session.tabId, 'unseen');
        return send(session, method, params).finally(() => stepAside(session.tabId, 'seen'));
    }
    return send(session, method, params);
  }

  private async forBrowser(method: string, params: Params): Promise<object | undefined> {
    const tabs = [...this.targets.keys()].map((tabId) => ({ tabId }));
    switch (method) {
      case 'Errand.model':
        return runModel(params as unknown as Job, (piece) => this.post({ method: 'Errand.delta', params: piece }), this.ending.signal);
      case 'Browser.getVersion':
        return { product: /Chrome\/\S+/.exec(navigator.userAgent)?.[0], userAgent: navigator.userAgent };
      case 'Browser.setDownloadBehavior':
        return {};
      case 'Target.setAutoAttach':
        await (params.autoAttach ? this.watch() : this.release());
        return {};
      case 'Target.createTarget':
        return { targetId: await this.adopt(await openTab()) };
      case 'Target.closeTarget':
        return this.close(this.tabOf(params.targetId));
      case 'Target.getTargetInfo':
        return { targetInfo: await describe(this.tabOf(params.targetId)) };
      case 'Target.detachFromTarget':
        await this.letGo(this.sessions.get(params.sessionId as string)?.tabId ?? 0);
        return {};
      case 'Fetch.enable':
        this.patterns = params.patterns;
        await Promise.allSettled([...this.sessions.values()].map((session) => this.intercept(session)));
        return {};
      case 'Fetch.continueRequest':
      case 'Fetch.failRequest':
        return this.resume(method, params);
      case 'Fetch.getResponseBody':
        return this.readAnswer(method, params);
      case 'Fetch.continueWithAuth':
        return this.answerChallenge(method, params);
      case 'Storage.getCookies': {
        const found = await Promise.all(tabs.map(async (tab) => ((await send(tab, 'Network.getCookies')) as { cookies: object[] }).cookies));
        return { cookies: [...new Map(found.flat().map((cookie) => [JSON.stringify(cookie), cookie])).values()] };
      }
      case 'Storage.setCookies':
        if (tabs[0]) return send(tabs[0], 'Network.setCookies', { cookies: params.cookies });
    }
    throw new Error('that cannot be done in your own tabs: leave out --extension');
  }

  private async close(tab: number): Promise<object> {
    this.closing = tab;
    await chrome.tabs.remove(tab);
    return {};
  }

  private intercept(session: Session): Promise<object | undefined> {
    return send(session, 'Fetch.enable', { patterns: session.routed ? undefined : this.patterns, handleAuthRequests: true });
  }

  /** A request that the browser's session lets pass goes on to its own, if that intercepts too. */
  private async resume(method: string, params: Params): Promise<object | undefined> {
    const request = this.paused.get(params.requestId);
    const session = request && this.sessions.get(request.name);
    this.paused.delete(params.requestId);
    if (!session) return {};
    const isAnswer = request.event.responseStatusCode !== undefined || request.event.responseErrorReason !== undefined;
    if (!session.routed || isAnswer || method === 'Fetch.failRequest') return send(session, method, params);
    if (params.interceptResponse) this.wantsAnswer.add(params.requestId);
    this.post({ sessionId: request.name, method: 'Fetch.requestPaused', params: request.event });
    return {};
  }

  private async readAnswer(method: string, params: Params): Promise<object | undefined> {
    const session = this.sessions.get(this.paused.get(params.requestId)?.name ?? '');
    return session ? send(session, method, params) : {};
  }

  private async answerChallenge(method: string, params: Params): Promise<object | undefined> {
    const session = this.sessions.get(this.challenges.get(params.requestId) ?? '');
    this.challenges.delete(params.requestId);
    return session ? send(session, method, params) : {};
  }

  private tabOf(target: unknown): number {
    const [tab] = [...this.targets].find(([, id]) => id === target) ?? [];
    if (tab === undefined) throw new Error('there is no such tab');
    return tab;
  }

  private async watch(): Promise<void> {
    this.watching = true;
    if (this.only) await this.attach(this.only);
    // One that another line has, or that shows a page of the browser's own, is left out.
    if (this.only === undefined) for (const tab of await flagged('shared')) await this.attach(tab).catch(() => undefined);
  }

  /** Takes a tab that the person has just shared. */
  async offer(tab: number): Promise<void> {
    if (this.watching && this.only === undefined) await this.attach(tab);
  }

  /** Takes a tab that one of its own has opened. By then it is loading: nothing can hold it. */
  async follow(tab: number, opener: number): Promise<void> {
    await Promise.all([this.adopt(tab, this.targets.get(opener)), keepBehind(tab, opener)]);
  }

  /** What a shell's command has opened stays in reach of the next. */
  private async adopt(tab: number, openerId?: string): Promise<string> {
    if (this.only === undefined) await setFlag('shared', tab, true);
    return this.attach(tab, openerId);
  }

  private async attach(tabId: number, openerId?: string): Promise<string> {
    await swept;
    await chrome.debugger.attach({ tabId }, '1.3');
    const [session, targetInfo] = [{ tabId }, await describe(tabId)];
    this.sessions.set(nameOf(session), session);
    this.targets.set(tabId, targetInfo.targetId);
    hold(tabId, true);
    // A tab that is behind others draws nothing, so that pictures and frames never come, unless it is being filmed.
    await Promise.all([this.intercept(session), send(session, 'Page.startScreencast', { format: 'jpeg', maxWidth: 16, maxHeight: 16 })]);
    this.post({ method: 'Target.attachedToTarget', params: { sessionId: nameOf(session), targetInfo: { ...targetInfo, openerId }, waitingForDebugger: false } });
    return targetInfo.targetId;
  }

  hear(source: chrome.debugger.DebuggerSession, method: string, params: Params): void {
    const name = nameOf(source);
    if (method.startsWith('Page.screencast')) return;
    switch (method) {
      case 'Fetch.requestPaused':
        return this.pause(name, params);
      case 'Fetch.authRequired':
        this.challenges.set(params.requestId, name);
        return this.post({ method, params });
      case 'Page.downloadWillBegin':
      case 'Page.downloadProgress':
        return void this.tellOfDownload(method.replace('Page', 'Browser'), params);
      case 'Target.attachedToTarget':
        if (source.tabId !== undefined) {
          const child = { tabId: source.tabId, sessionId: params.sessionId as string };
          this.sessions.set(child.sessionId, child);
          this.intercept(child).catch(() => undefined); // a worker has no interception of its own
        }
        break;
      case 'Target.detachedFromTarget':
        this.sessions.delete(params.sessionId as string);
    }
    this.post({ sessionId: name, method, params });
  }

  private pause(name: string, event: Params): void {
    this.paused.set(event.requestId, { name, event });
    try {
      this.post({ method: 'Fetch.requestPaused', params: event });
    } catch { // its body is more than a message holds, and it must neither go unseen nor wait for ever
      this.resume('Fetch.failRequest', { requestId: event.requestId, errorReason: 'Failed' }).catch(() => undefined);
    }
  }

  private async tellOfDownload(method: string, params: Params): Promise<void> {
    if (params.url) this.downloads.set(params.guid, params.url as string);
    if (params.state === 'completed') params.filePath = await pathOfDownload(this.downloads.get(params.guid));
    this.post({ method, params });
  }

  /** True for the tab that it was given, and for the only one that it has. */
  isLast(tab: number): boolean {
    return tab === this.only || this.targets.size === 1;
  }

  /** Tells errand that a tab is out of its reach. With shutOut it is still open, but on a page that the browser keeps extensions from. */
  forget(tabId: number, shutOut = false): void {
    if (shutOut) this.post({ sessionId: nameOf({ tabId }), method: 'Errand.shutOut', params: {} });
    this.targets.delete(tabId);
    hold(tabId, false);
    for (const [sessionId, session] of this.sessions) {
      if (session.tabId !== tabId) continue;
      this.sessions.delete(sessionId);
      this.post({ method: 'Target.detachedFromTarget', params: { sessionId } });
    }
  }

  private async letGo(tabId: number): Promise<void> {
    // Without the debugger, a request that waits for the person's word would be sent.
    for (const [requestId, { name }] of this.paused) {
      const session = this.sessions.get(name);
      if (session?.tabId === tabId) await send(session, 'Fetch.failRequest', { requestId, errorReason: 'Aborted' }).catch(() => undefined);
    }
    this.forget(tabId);
    await chrome.debugger.detach({ tabId }).catch(() => undefined); // it has closed
  }

  async end(): Promise<void> {
    this.ending.abort();
    await this.release();
  }

  private async release(): Promise<void> {
    this.watching = false;
    await Promise.all([...this.targets.keys()].map((tab) => this.letGo(tab)));
  }
}

async function describe(tab: number): Promise<{ targetId: string; type: string; title: string; url: string }> {
  const target = (await chrome.debugger.getTargets()).find(({ tabId }) => tabId === tab);
  if (!target) throw new Error('the tab is closed');
  return { targetId: target.id, type: 'page', title: target.title, url: target.url };
}
