"use strict";
const frameTime = { least: 1200, perCharacter: 15, most: 4000 };
function playFilm(film) {
    const part = (name) => film.querySelector(`.${name}`);
    const [screen, position, play] = [part('screen'), part('position'), part('play')];
    const frames = [...film.querySelectorAll('.frame')];
    const last = frames.length - 1;
    let current = 0;
    let timer;
    function show(index) {
        current = Math.max(0, Math.min(index, last));
        frames.forEach((frame, at) => { frame.hidden = at !== current; });
        const { picture, earlier } = frames[current].dataset;
        const source = document.getElementById(picture ?? '');
        screen.hidden = source === null;
        screen.classList.toggle('earlier', earlier !== undefined);
        if (source instanceof HTMLImageElement)
            screen.src = source.src;
        position.valueAsNumber = current + 1;
        part('count').textContent = `${current + 1} of ${frames.length}`;
    }
    function pause() {
        clearTimeout(timer);
        timer = undefined;
        play.textContent = 'Play';
    }
    function playFrom(index) {
        show(index);
        if (current === last)
            return pause();
        play.textContent = 'Pause';
        const reading = frames[current].querySelector('b').textContent.length * frameTime.perCharacter;
        timer = setTimeout(() => playFrom(current + 1), Math.min(frameTime.least + reading, frameTime.most));
    }
    function goTo(index) {
        pause();
        show(index);
    }
    function toggle() {
        if (timer === undefined)
            playFrom(current === last ? 0 : current);
        else
            pause();
    }
    const keys = {
        ' ': toggle,
        ArrowLeft: () => goTo(current - 1),
        ArrowRight: () => goTo(current + 1),
        Home: () => goTo(0),
        End: () => goTo(last),
    };
    film.addEventListener('keydown', (event) => {
        const pressesButton = event.key === ' ' && event.target instanceof HTMLButtonElement;
        const action = keys[event.key];
        if (!action || pressesButton || event.altKey || event.ctrlKey || event.metaKey)
            return;
        event.preventDefault();
        action();
    });
    play.addEventListener('click', toggle);
    screen.addEventListener('click', toggle);
    part('back').addEventListener('click', () => goTo(current - 1));
    part('next').addEventListener('click', () => goTo(current + 1));
    position.addEventListener('input', () => goTo(position.valueAsNumber - 1));
    film.hidden = false;
    show(0);
    play.focus({ preventScroll: true });
}
playFilm(document.getElementById('film'));
