import { call, pathOf } from './api.js';
import { h } from './dom.js';
import { button, emptyRow, heading, link, plain, reload, row, table } from './parts.js';
import { secretsPart } from './secrets.js';
import { effectName, effectNames } from './sentences.js';
import { t } from './words.js';
function permission(what, where, takeBack) {
    const remedy = takeBack ? button(t('Take back'), () => takeBack().then(reload), 'danger') : h('small', {}, t('Set in a file'));
    return row([what, h('small', {}, where)], remedy);
}
const may = (effects) => t('It may {0} without asking.', effectNames(effects));
function rowsOf({ grants, everywhere, rules }, workflows, schedules) {
    return [
        ...grants.map((grant) => permission(t('On {0}', grant.site), grant.request ? t('This request only reads: {0}', grant.request) : t('It may {0} without asking.', effectName(grant.effect)), () => call('POST', 'permissions/revoke', grant))),
        ...workflows.filter((w) => w.approved).map((w) => permission(h('a', { href: link('workflows', w.name) }, t('The workflow {0}', w.name)), may(w.effects), () => call('POST', pathOf('workflows', w.name, 'approval'), { approved: false }))),
        ...schedules.filter((s) => s.job.allow).map(({ name, job, when, notify }) => permission(h('a', { href: link('schedules') }, t('The schedule {0}', name)), may(job.allow), () => call('PUT', pathOf('schedules', name), { job: { ...job, allow: [] }, when, notify }))),
        ...(everywhere?.length ? [permission(t('On every site, by the service’s settings'), may(everywhere))] : []),
        ...(rules ?? []).map((rule) => permission(t('A rule of the policy'), plain(rule))),
    ];
}
export const permissions = async () => {
    const [granted, { workflows }, { schedules }, secrets] = await Promise.all([
        call('GET', 'permissions'), call('GET', 'workflows'), call('GET', 'schedules'), secretsPart(),
    ]);
    const rows = rowsOf(granted, workflows, schedules);
    const none = emptyRow(t('Nothing. errand asks before it sends, deletes or uploads anything.'));
    return [heading(t('Permissions')), h('h2', {}, t('Always allowed')), table([t('What'), t('Actions')], h('tbody', {}, rows.length > 0 ? rows : none), 'list wrapped'), secrets];
};
