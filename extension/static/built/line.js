import { hold, stepAside } from './boxes.js';
import { runModel } from './offscreenclient.js';
import { doErrand, pathOfDownload } from './reach.js';
import { flagged, keepBehind, openTab, setFlag } from './tabs.js';
const swept = chrome.debugger.getTargets().then((all) => Promise.allSettled(all.flatMap(({ attached, tabId }) => (attached && tabId ? chrome.debugger.detach({ tabId }) : []))));
const nameOf = (source) => source.sessionId ?? `tab ${source.tabId}`;
const newsTime = 1000;
const messageOf = (error) => (error instanceof Error ? error.message : String(error));
const isProtocols = (error) => messageOf(error).startsWith('{');
const refusalOf = (error) => (isProtocols(error) ? JSON.parse(messageOf(error)) : { code: -32000, message: messageOf(error) });
async function send({ tabId, sessionId }, method, params) {
    try {
        return await chrome.debugger.sendCommand({ tabId, sessionId }, method, params);
    }
    catch (error) {
        if (!isProtocols(error))
            await new Promise((done) => setTimeout(done, newsTime));
        throw error;
    }
}
export class Line {
    post;
    only;
    closing;
    sessions = new Map();
    targets = new Map();
    paused = new Map();
    wantsAnswer = new Set();
    challenges = new Map();
    downloads = new Map();
    ending = new AbortController();
    patterns;
    watching = false;
    constructor(post, only) {
        this.post = post;
        this.only = only;
    }
    has(tab) {
        return tab !== undefined && this.targets.has(tab);
    }
    async obey({ id, sessionId, method, params = {} }) {
        try {
            const result = await (sessionId ? this.forSession(sessionId, method, params) : this.forBrowser(method, params));
            this.post({ id, sessionId, result: result ?? {} });
        }
        catch (error) {
            this.post({ id, sessionId, error: refusalOf(error) });
        }
    }
    async forSession(name, method, params) {
        const session = this.sessions.get(name);
        if (!session)
            throw new Error('the tab is closed, or no longer errand’s');
        switch (method) {
            case 'Page.bringToFront':
                return {};
            case 'Fetch.enable':
            case 'Fetch.disable':
                session.routed = method === 'Fetch.enable';
                return this.intercept(session);
            case 'Fetch.continueRequest':
                return send(session, method, this.wantsAnswer.delete(params.requestId) ? { ...params, interceptResponse: true } : params);
            case 'Fetch.fulfillRequest':
                if (this.wantsAnswer.delete(params.requestId)) {
                    this.post({ method: 'Fetch.requestPaused', params: { requestId: params.requestId, responseStatusCode: params.responseCode } });
                }
                break;
            case 'Errand.makeWay': {
                const [{ active }] = await Promise.all([chrome.tabs.get(session.tabId), stepAside(session.tabId, params.on ? 'faint' : 'no')]);
                return { inFront: active };
            }
            case 'Errand.do':
                return { lines: await doErrand(params, session.tabId) };
            case 'Page.captureScreenshot':
                await stepAside(session.tabId, 'unseen');
                return send(session, method, params).finally(() => stepAside(session.tabId, 'seen'));
        }
        return send(session, method, params);
    }
    async forBrowser(method, params) {
        const tabs = [...this.targets.keys()].map((tabId) => ({ tabId }));
        switch (method) {
            case 'Errand.model':
                return runModel(params, (piece) => this.post({ method: 'Errand.delta', params: piece }), this.ending.signal);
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
                await this.letGo(this.sessions.get(params.sessionId)?.tabId ?? 0);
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
                const found = await Promise.all(tabs.map(async (tab) => (await send(tab, 'Network.getCookies')).cookies));
                return { cookies: [...new Map(found.flat().map((cookie) => [JSON.stringify(cookie), cookie])).values()] };
            }
            case 'Storage.setCookies':
                if (tabs[0])
                    return send(tabs[0], 'Network.setCookies', { cookies: params.cookies });
        }
        throw new Error('that cannot be done in your own tabs: leave out --extension');
    }
    async close(tab) {
        this.closing = tab;
        await chrome.tabs.remove(tab);
        return {};
    }
    intercept(session) {
        return send(session, 'Fetch.enable', { patterns: session.routed ? undefined : this.patterns, handleAuthRequests: true });
    }
    async resume(method, params) {
        const request = this.paused.get(params.requestId);
        const session = request && this.sessions.get(request.name);
        this.paused.delete(params.requestId);
        if (!session)
            return {};
        const isAnswer = request.event.responseStatusCode !== undefined || request.event.responseErrorReason !== undefined;
        if (!session.routed || isAnswer || method === 'Fetch.failRequest')
            return send(session, method, params);
        if (params.interceptResponse)
            this.wantsAnswer.add(params.requestId);
        this.post({ sessionId: request.name, method: 'Fetch.requestPaused', params: request.event });
        return {};
    }
    async readAnswer(method, params) {
        const session = this.sessions.get(this.paused.get(params.requestId)?.name ?? '');
        return session ? send(session, method, params) : {};
    }
    async answerChallenge(method, params) {
        const session = this.sessions.get(this.challenges.get(params.requestId) ?? '');
        this.challenges.delete(params.requestId);
        return session ? send(session, method, params) : {};
    }
    tabOf(target) {
        const [tab] = [...this.targets].find(([, id]) => id === target) ?? [];
        if (tab === undefined)
            throw new Error('there is no such tab');
        return tab;
    }
    async watch() {
        this.watching = true;
        if (this.only)
            await this.attach(this.only);
        if (this.only === undefined)
            for (const tab of await flagged('shared'))
                await this.attach(tab).catch(() => undefined);
    }
    async offer(tab) {
        if (this.watching && this.only === undefined)
            await this.attach(tab);
    }
    async follow(tab, opener) {
        await Promise.all([this.adopt(tab, this.targets.get(opener)), keepBehind(tab, opener)]);
    }
    async adopt(tab, openerId) {
        if (this.only === undefined)
            await setFlag('shared', tab, true);
        return this.attach(tab, openerId);
    }
    async attach(tabId, openerId) {
        await swept;
        await chrome.debugger.attach({ tabId }, '1.3');
        const [session, targetInfo] = [{ tabId }, await describe(tabId)];
        this.sessions.set(nameOf(session), session);
        this.targets.set(tabId, targetInfo.targetId);
        hold(tabId, true);
        await Promise.all([this.intercept(session), send(session, 'Page.startScreencast', { format: 'jpeg', maxWidth: 16, maxHeight: 16 })]);
        this.post({ method: 'Target.attachedToTarget', params: { sessionId: nameOf(session), targetInfo: { ...targetInfo, openerId }, waitingForDebugger: false } });
        return targetInfo.targetId;
    }
    hear(source, method, params) {
        const name = nameOf(source);
        if (method.startsWith('Page.screencast'))
            return;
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
                    const child = { tabId: source.tabId, sessionId: params.sessionId };
                    this.sessions.set(child.sessionId, child);
                    this.intercept(child).catch(() => undefined);
                }
                break;
            case 'Target.detachedFromTarget':
                this.sessions.delete(params.sessionId);
        }
        this.post({ sessionId: name, method, params });
    }
    pause(name, event) {
        this.paused.set(event.requestId, { name, event });
        try {
            this.post({ method: 'Fetch.requestPaused', params: event });
        }
        catch {
            this.resume('Fetch.failRequest', { requestId: event.requestId, errorReason: 'Failed' }).catch(() => undefined);
        }
    }
    async tellOfDownload(method, params) {
        if (params.url)
            this.downloads.set(params.guid, params.url);
        if (params.state === 'completed')
            params.filePath = await pathOfDownload(this.downloads.get(params.guid));
        this.post({ method, params });
    }
    isLast(tab) {
        return tab === this.only || this.targets.size === 1;
    }
    forget(tabId, shutOut = false) {
        if (shutOut)
            this.post({ sessionId: nameOf({ tabId }), method: 'Errand.shutOut', params: {} });
        this.targets.delete(tabId);
        hold(tabId, false);
        for (const [sessionId, session] of this.sessions) {
            if (session.tabId !== tabId)
                continue;
            this.sessions.delete(sessionId);
            this.post({ method: 'Target.detachedFromTarget', params: { sessionId } });
        }
    }
    async letGo(tabId) {
        for (const [requestId, { name }] of this.paused) {
            const session = this.sessions.get(name);
            if (session?.tabId === tabId)
                await send(session, 'Fetch.failRequest', { requestId, errorReason: 'Aborted' }).catch(() => undefined);
        }
        this.forget(tabId);
        await chrome.debugger.detach({ tabId }).catch(() => undefined);
    }
    async end() {
        this.ending.abort();
        await this.release();
    }
    async release() {
        this.watching = false;
        await Promise.all([...this.targets.keys()].map((tab) => this.letGo(tab)));
    }
}
async function describe(tab) {
    const target = (await chrome.debugger.getTargets()).find(({ tabId }) => tabId === tab);
    if (!target)
        throw new Error('the tab is closed');
    return { targetId: target.id, type: 'page', title: target.title, url: target.url };
}
